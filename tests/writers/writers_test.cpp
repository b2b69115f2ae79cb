#include "base/files.hpp"
#include "support/folders.hpp"
#include "writers/journal.hpp"
#include "writers/scene_writer.hpp"
#include "writers/unit_writer.hpp"

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include <set>

namespace segue::test {
namespace {

namespace fs = std::filesystem;

std::string withChange(const std::string& text, UnitChange change,
                       std::string_view platform = "Windows") {
    change.file = "Music.wwu";
    return editWorkUnit(text, change.file, std::array{change}, platform);
}

TEST(UnitWriter, ChangesOnlyTheValueOfThePlatformInUse) {
    const auto unit = [](const std::string& windows) {
        return "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<Unit>\r\n  <!-- a & b -->\r\n  <Sound "
               "Name='&#233;' ID=\"{A}\">\r\n    <PropertyList>\r\n"
               "      <Property Name=\"Volume\" Type=\"Real64\"><ValueList><Value "
               "Platform=\"Mac\">-3</Value><Value Platform=\"Windows\">" +
               windows +
               "</Value></ValueList></Property>\r\n    </PropertyList>\r\n  </Sound>\r\n</Unit>";
    };
    EXPECT_EQ(withChange(unit("-9"), {.object = "{A}", .property = "Volume", .value = -1.5}),
              unit("-1.5"));
}

TEST(UnitWriter, ANewPropertyTakesItsPlaceInTheFilesOwnLayout) {
    const auto unit = [](const std::string& middle) {
        return "<Unit>\r\n\t<MusicCue ID=\"{A}\">\r\n\t\t<PropertyList>\r\n\t\t\t<Property "
               "Name=\"CueType\" Type=\"int16\" Value=\"1\"/>\r\n" +
               middle + "\t\t</PropertyList>\r\n\t</MusicCue>\r\n</Unit>\r\n";
    };
    EXPECT_EQ(withChange(unit(""), {.object = "{A}", .property = "TimeMs", .value = 12'800.0}),
              unit("\t\t\t<Property Name=\"TimeMs\" Type=\"Real64\" Value=\"12800\"/>\r\n"));
    EXPECT_THROW(withChange(unit(""), {.object = "{B}", .property = "TimeMs", .value = 1.0}),
                 Error);
}

TEST(UnitWriter, MovesARuleOnlyAheadOfAnEarlierOneBesideIt) {
    std::string deep;
    for (int level = 0; level < 200'000; ++level) {
        deep += level < 100'000 ? "<x>" : "</x>";
    }
    const std::string a = "<Rule ID='A'><Rule ID='C'/></Rule>";
    const std::string b = "<Rule ID='B'>" + deep + "</Rule>";
    const auto moved = [&](const char* rule, const char* next) {
        return withChange("<U>" + a + b + "</U>", {UnitChange::Kind::moveRule, "", rule, next});
    };
    EXPECT_TRUE(moved("B", "A") == "<U>" + b + a + "</U>");
    EXPECT_THROW(moved("A", "B"), Error);
    EXPECT_THROW(moved("B", "C"), Error);
}

/// Each path of elements below `element`, with the attributes that do not vary.
void addShapes(pugi::xml_node element, const std::string& above, std::set<std::string>& shapes) {
    std::string shape = above + "/" + element.name();
    for (const pugi::xml_attribute attribute : element.attributes()) {
        const std::string name = attribute.name();
        shape += " " + name +
                 (name == "Name" || name == "Type" ? std::string("=") + attribute.value() : "");
    }
    shapes.insert(shape);
    for (const pugi::xml_node child : element.children()) {
        if (child.type() == pugi::node_element) {
            addShapes(child, shape, shapes);
        }
    }
}

TEST(UnitWriter, ANewFadeHasTheShapeOfRealOnesInEachSchema) {
    if (!fs::exists(sharedFolder() / "corpus")) {
        GTEST_SKIP() << "no corpus of real projects";
    }
    std::map<int, std::set<std::string>> real;
    std::map<int, std::set<std::string>> written;
    for (const auto& entry : fs::recursive_directory_iterator(sharedFolder() / "corpus")) {
        pugi::xml_document unit;
        if (entry.path().extension() != ".wwu" || !unit.load_file(entry.path().c_str())) {
            continue;
        }
        const int schema = unit.document_element().attribute("SchemaVersion").as_int();
        for (const pugi::xpath_node fade :
             unit.select_nodes("//MusicTransition/*/SourceFadeOut/MusicFade")) {
            addShapes(fade.node().parent(), fade.node().parent().parent().name(), real[schema]);
        }
        const std::string rule =
            unit.select_node("//MusicTransition[not(.//MusicFade)][not(ChildrenList)]")
                .node()
                .attribute("ID")
                .value();
        if (!rule.empty()) {
            const std::string text =
                withChange(readFile(entry.path()), {UnitChange::Kind::propertyOfNewFade, "", rule,
                                                    "SourceFadeOut", "FadeTime", 0.5});
            ASSERT_TRUE(unit.load_buffer(text.data(), text.size()));
            const pugi::xml_node fade =
                unit.select_node(("//MusicTransition[@ID='" + rule + "']/*/SourceFadeOut").c_str())
                    .node();
            addShapes(fade, fade.parent().name(), written[schema]);
        }
    }
    int schemas = 0;
    for (const auto& [schema, shapes] : real) {
        EXPECT_THAT(written[schema], testing::IsSubsetOf(shapes)) << schema;
        schemas += written[schema].empty() ? 0 : 1;
    }
    EXPECT_GE(schemas, 3);
}

TEST(SceneWriter, SetsAndAddsKeysInEitherKindOfTable) {
    const auto edited = [](const std::string& text) {
        return editScene(text, "s.toml",
                         std::vector<SceneChange>{{"layers.rain", "volume", "\"-3 dB\""},
                                                  {"layers.rain", "crossfade", "\"30ms\""}});
    };
    EXPECT_EQ(edited("[layers.rain]\nvolume = 0.5 # soft\n\n[layers.wind]\nvolume = 1\n"),
              "[layers.rain]\nvolume = \"-3 dB\" # soft\ncrossfade = "
              "\"30ms\"\n\n[layers.wind]\nvolume = 1\n");
    EXPECT_EQ(edited("[layers]\nrain = { file = 'é.wav', volume = 0.5 }\n"),
              "[layers]\nrain = { file = 'é.wav', volume = \"-3 dB\", crossfade = \"30ms\" }\n");
    EXPECT_EQ(edited("layers = { rain.volume = 1 }"),
              R"(layers = { rain.volume = "-3 dB", "rain".crossfade = "30ms" })");
}

class Journaled : public testing::Test {
protected:
    std::string both() const { return readFile(folder / "a") + readFile(folder / "b"); }

    ScratchFolder folder;
    Journal journal{folder / "journal"};
    std::vector<FileRewrite> rewrites{{folder.write("a", "a"), "a", "A"},
                                      {folder.write("b", "b"), "b", "B"}};
};

TEST_F(Journaled, TouchesNoFileIfOneHasChanged) {
    folder.write("b", "mine");
    EXPECT_THROW(journal.apply(rewrites), Error);
    EXPECT_EQ(both(), "amine");
}

TEST_F(Journaled, TakesStepsBackInTurn) {
    journal.apply(rewrites);
    journal.apply(std::vector<FileRewrite>{{folder / "a", "A", "1"}});
    journal.undo();
    EXPECT_EQ(both(), "AB");
    journal.undo();
    EXPECT_EQ(both(), "ab");
    EXPECT_THAT(journal.undo(), testing::IsEmpty());
}

TEST_F(Journaled, PutsBackAStepThatWasKilledBetweenTwoFiles) {
    journal.apply(rewrites);
    folder.write("b", "b");
    fs::rename(folder / "journal/00000001", folder / "journal/unfinished");
    EXPECT_TRUE(journal.hasUnfinishedStep());
    journal.recover();
    EXPECT_EQ(both(), "ab");
    EXPECT_FALSE(journal.hasUnfinishedStep());
}

} // namespace
} // namespace segue::test
