#include "sketch.hpp"

#include "base/files.hpp"

namespace segue::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ProjectFiles = ProjectTest;

TEST_F(ProjectFiles, ANestedUnitInheritsFromWhereItsStubIs) {
    unit("Containers/Inner.wwu", object("Folder", "F", children(object("Sound", "Rain"))),
         R"(PersistMode="Nested")");
    loadNodes(object("ActorMixer", "Weather",
                     refs("OutputBus=MusicBus") +
                         children(ref(R"(WorkUnit PersistMode="Reference")", "Inner"))));
    EXPECT_EQ(node("Rain").parent, hashName("Weather"));
    EXPECT_EQ(node("Rain").outputBus.value, hashName("MusicBus"));
    EXPECT_EQ(node("Rain").identity.path, R"(\Containers\U\Weather\Inner\F\Rain)");
    EXPECT_EQ(toPath(node("Rain").identity.file).filename(), "Inner.wwu");
    EXPECT_TRUE(said.empty());
}

TEST_F(ProjectFiles, AMissingNestedUnitIsNamed) {
    loadNodes(ref(R"(WorkUnit PersistMode="Reference")", "Inner"));
    ASSERT_EQ(said.size(), 1U);
    EXPECT_EQ(said[0].kind, DiagnosticKind::missingWorkUnit);
    EXPECT_EQ(said[0].object, R"(\Containers\U\Inner)");
}

TEST_F(ProjectFiles, UnitsNestSeveralDeepAndInContainers) {
    const auto stub = [](const char* name) {
        return ref(R"(WorkUnit PersistMode="Reference")", name);
    };
    unit("Containers/A.wwu", object("Sound", "Drop", props("Weight=7")), R"(PersistMode="Nested")");
    unit("Containers/B.wwu", object("RandomSequenceContainer", "Pool", children(stub("A"))),
         R"(PersistMode="Nested")");
    unit("Containers/C.wwu", object("Sound", "Unheard"), R"(PersistMode="Nested")");
    loadNodes(object("ActorMixer", "Top", children(stub("B"))) +
              object("Folder", "Off", props("Inclusion=False") + children(stub("C"))));
    EXPECT_EQ(node("Drop").identity.path, R"(\Containers\U\Top\B\Pool\A\Drop)");
    EXPECT_EQ(node("Pool").parent, hashName("Top"));
    EXPECT_THAT(body<RandomSequence>("Pool").playlist,
                ElementsAre(::testing::FieldsAre(hashName("Drop"), 7)));
    EXPECT_EQ(score.nodes.size(), 3U);
    EXPECT_TRUE(said.empty());
}

TEST_F(ProjectFiles, ANestedUnitThatNoOtherListsIsNamed) {
    unit("Containers/Inner.wwu", object("Sound", "Rain"), R"(PersistMode="Nested")");
    load();
    EXPECT_EQ(node("Rain").parent, 0U);
    ASSERT_EQ(said.size(), 1U);
    EXPECT_THAT(describe(said[0]),
                HasSubstr("Inner.wwu: is nested in a work unit that is missing"));
}

TEST_F(ProjectFiles, UnitsThatContainEachOtherAreNamed) {
    for (const auto& [file, inner] : {std::pair("A", "Z"), std::pair("Z", "A")}) {
        unit(std::string("Containers/") + file + ".wwu",
             ref(R"(WorkUnit PersistMode="Reference")", inner), R"(PersistMode="Nested")");
    }
    load();
    EXPECT_EQ(std::ranges::count(said, DiagnosticKind::missingWorkUnit, &Diagnostic::kind), 4);
}

TEST_F(ProjectFiles, AMissingUnitThatOthersReferToIsNamedOnce) {
    const std::string info =
        wrap("StateInfo", wrap("CustomStateList", wrap("CustomState", R"(<StateRef Name="Lost"
                                                       ID="{1}" WorkUnitID="{2}"/>)")));
    loadNodes(object("Sound", "A", info) + object("Sound", "B", info));
    ASSERT_EQ(said.size(), 1U);
    EXPECT_EQ(said[0].object, R"(\Containers\U\A)");
    EXPECT_EQ(said[0].message,
              R"(refers to "Lost", in a work unit that is missing (its ID is {2}))");
}

TEST_F(ProjectFiles, EndlessNestingIsRefused) {
    std::string folders;
    std::string items;
    for (int depth = 0; depth < 200; ++depth) {
        folders = object("Folder", std::to_string(depth), children(folders));
        items = object("MusicPlaylistItem", std::to_string(depth), children(items));
    }
    unit("Containers/U.wwu", folders);
    EXPECT_EQ(refusal().kind, DiagnosticKind::limit);
    unit("Containers/U.wwu", object("MusicPlaylistContainer", "L", wrap("Playlist", items)));
    EXPECT_EQ(refusal().kind, DiagnosticKind::limit);
}

TEST_F(ProjectFiles, ValuesAndInclusionFollowThePlatform) {
    const auto nodes =
        object("Sound", "A", R"(<PropertyList><Property Name="Volume"><ValueList>
            <Value>-1</Value><Value Platform="Mac">-7</Value></ValueList></Property>
            <Property Name="Pitch"><ValueList/></Property></PropertyList>)") +
        object("ActorMixer", "M",
               R"(<PropertyList><Property Name="Inclusion">
            <ValueList><Value Platform="Mac">False</Value></ValueList></Property></PropertyList>)" +
                   children(object("Sound", "B"))) +
        object("Sound", "Old", wrap("ExcludedPlatformList", wrap("Platform", "Mac")));
    loadNodes(nodes);
    EXPECT_EQ(node("A").settings.size(), 1U);
    EXPECT_EQ(node("A").settings.at(Property::volume).slider.value, -1);
    EXPECT_EQ(score.nodes.size(), 4U);
    load({.platform = "mac"});
    EXPECT_EQ(node("A").settings.at(Property::volume).slider.value, -7);
    EXPECT_EQ(score.nodes.size(), 1U);
    EXPECT_EQ(refusal({.platform = "Amiga"}).cure, "choose one of: Mac, Windows");
}

TEST_F(ProjectFiles, OmittedValuesAreTheProjectsOwnDefaults) {
    folder.write("P.wproj",
                 R"(<WwiseDocument SchemaVersion="110"><ProjectInfo><Project><SharedValues>
        <SharedPropertyList ClassName="MusicSwitchContainer" PluginType="0">)" +
                     props("ContinuePlay=False") + R"(</SharedPropertyList>
        <SharedPropertyList PluginType="3" CompanyID="0" PluginID="110">)" +
                     props("Threshold=-12") + R"(</SharedPropertyList>
        </SharedValues></Project></ProjectInfo></WwiseDocument>)");
    loadNodes(object("MusicSwitchContainer", "Plain", refs("Effect0=Limit")) +
              object("MusicSwitchContainer", "Set", props("ContinuePlay=True")) +
              object(R"(Effect CompanyID="0" PluginID="110")", "Limit"));
    EXPECT_FALSE(body<MusicSwitch>("Plain").continuePlay);
    EXPECT_TRUE(body<MusicSwitch>("Set").continuePlay);
    EXPECT_EQ(score.effects.at(hashName("Limit")).parameters.at("Threshold").slider.value, -12);
}

TEST_F(ProjectFiles, AVoiceTakesTheChosenLanguage) {
    const auto take = [](const char* language) {
        return object("AudioFileSource", language,
                      wrap("Language", language) + wrap("AudioFile", "Hi.wav"));
    };
    loadNodes(object("Sound", "Hi", children(take("French") + take("English(US)"))));
    EXPECT_EQ(pathOf(0), "Originals/Voices/English(US)/Hi.wav");
    load({.language = "french"});
    EXPECT_EQ(pathOf(0), "Originals/Voices/French/Hi.wav");
}

TEST_F(ProjectFiles, NamesAndPathsSurviveAsTheyAre) {
    unit("Containers/Musique é/森.wwu",
         object("Sound", "Forêt 森 &amp; co", children(audioFile("Été #1\\ 森.wav"))));
    load();
    EXPECT_EQ(node("Forêt 森 &amp; co").identity.path, R"(\Containers\Musique é\森\Forêt 森 & co)");
    EXPECT_EQ(pathOf(0), "Originals/SFX/Été #1/ 森.wav");
    EXPECT_EQ(score.media[0].name, " 森.wav");
}

TEST_F(ProjectFiles, AByteOrderMarkLineEndsAndSpacingChangeNothing) {
    loadNodes(object("Sound", "A",
                     props("Volume= -3.5 ; IsLoopingEnabled=true") +
                         children(audioFile("\r\n\t\ta.wav\r\n\t"))));
    folder.write("Containers/U.wwu", "\xEF\xBB\xBF" + readFile(folder / "Containers/U.wwu"));
    load();
    EXPECT_EQ(node("A").settings.at(Property::volume).slider.value, -3.5);
    EXPECT_EQ(body<Sound>("A").loopCount.value, 0);
    EXPECT_EQ(pathOf(0), "Originals/SFX/a.wav");
}

TEST_F(ProjectFiles, BackupsAreSkippedAndAConflictedCopyNeverWins) {
    folder.write("Containers/.backup/U.wwu", "broken");
    folder.write("Containers/._U.wwu", "broken");
    loadNodes(object("Sound", "Stale"));
    EXPECT_TRUE(said.empty());
    std::filesystem::copy(folder / "Containers/U.wwu", folder / "Containers/U (copy).wwu");
    loadNodes(object("Sound", "Fresh"));
    EXPECT_THAT(score.nodes, ElementsAre(::testing::Key(hashName("Fresh"))));
    ASSERT_EQ(said.size(), 1U);
    EXPECT_THAT(describe(said[0]), HasSubstr("U (copy).wwu: is a copy of the work unit in"));
}

TEST_F(ProjectFiles, AnObjectCaughtInTwoUnitsKeepsTheChildrenOfBoth) {
    unit("Containers/V.wwu",
         object("ActorMixer", "Moved", children(object("Sound", "A") + object("Sound", "New"))));
    loadNodes(object("ActorMixer", "Moved", children(object("Sound", "A"))));
    EXPECT_EQ(node("Moved").children.size(), 2U);
    ASSERT_EQ(said.size(), 1U);
    EXPECT_EQ(said[0].object, R"(\Containers\V\Moved)");
    EXPECT_THAT(said[0].message, HasSubstr(R"(same GUID as \Containers\U\Moved in)"));
}

TEST_F(ProjectFiles, TheSecondOfTwoEventsWithOneNameIsNamed) {
    unit("Events/Mine.wwu", R"(<Event Name="Go" ID="{1}"/>)");
    unit("Events/Theirs.wwu", R"(<Event Name="GO" ID="{2}"/><Trigger Name="Go" ID="{3}"/>)");
    load();
    EXPECT_EQ(score.events.at(hashName("Go")).identity.name, "Go");
    ASSERT_EQ(said.size(), 1U);
    EXPECT_THAT(said[0].message, HasSubstr(R"(same name as \Events\Mine\Go)"));
}

TEST_F(ProjectFiles, TwoNodesWithOneShortIdBothPlay) {
    loadNodes(R"(<Sound Name="A" ID="{1}" ShortID="5"/><Sound Name="B" ID="{2}" ShortID="5"/>)");
    EXPECT_EQ(score.nodes.size(), 2U);
    EXPECT_EQ(score.nodeName(5), "A");
}

TEST_F(ProjectFiles, ANewerSchemaIsTriedWithAWarning) {
    setSchema(140);
    loadNodes(object("Sound", "A"));
    EXPECT_EQ(score.nodes.size(), 1U);
    ASSERT_EQ(said.size(), 1U);
    EXPECT_EQ(said[0].kind, DiagnosticKind::newerSchema);
    EXPECT_EQ(said[0].severity, Severity::warning);
}

TEST_F(ProjectFiles, DamageIsRefusedWithItsFileAndLine) {
    folder.write("Events/E.wwu", "<WwiseDocument>\r\n<Events>\r\n</Oops>");
    EXPECT_EQ(refusal().kind, DiagnosticKind::brokenXml);
    EXPECT_EQ(refusal().line, 3);
    EXPECT_THAT(refusal().file, HasSubstr("E.wwu"));
    folder.write("Events/E.wwu", "<WwiseDocument>\n<<<<<<< HEAD\n</WwiseDocument>");
    EXPECT_THAT(refusal().message, HasSubstr("merge conflict"));
    EXPECT_EQ(refusal().line, 2);
    folder.write("Events/E.wwu", "version https://git-lfs.github.com/spec/v1\n");
    EXPECT_EQ(refusal().kind, DiagnosticKind::lfsPointer);
    folder.write("Events/E.wwu", "");
    EXPECT_EQ(refusal().message, "is empty");
    folder.write("Events/E.wwu", "<WwiseDocument>\n<Events>\n<WorkUn");
    EXPECT_EQ(refusal().message, "is cut off before its end");
    folder.write("Events/E.wwu", "<WwiseDocument>\n>>>> ORIGINAL //E.wwu#1\n==== THEIRS //E.wwu#2\n"
                                 "==== YOURS //E.wwu\n<<<<\n</WwiseDocument>");
    EXPECT_THAT(refusal().message, HasSubstr("merge conflict"));
    EXPECT_EQ(refusal().line, 2);
}

TEST_F(ProjectFiles, AValueThatIsNoNumberIsNamedAndNotUsed) {
    for (const std::string value : {"96,5", "nan", "1e300"}) {
        loadNodes(object("MusicSegment", "S", props("Tempo=" + value)));
        EXPECT_EQ(node("S").clock.value.tempo, 120);
        ASSERT_EQ(said.size(), 1U);
        EXPECT_THAT(said[0].message, HasSubstr("Tempo is \"" + value));
    }
}

TEST_F(ProjectFiles, AnObjectWithoutAShortIdGetsTheOneThatWwiseDerives) {
    loadNodes(R"(<Sound Name="A" ID="{00112233-4455-6677-8899-aabbccddeeff}"/>)");
    EXPECT_EQ(score.nodes.at(968556483).identity.guid, "{00112233-4455-6677-8899-AABBCCDDEEFF}");
}

TEST_F(ProjectFiles, MediaOfSeveralUnitsKeepTheirOwnersOnAnyNumberOfThreads) {
    for (const std::string name : {"a", "b", "c"}) {
        unit("Containers/" + name + "-unit.wwu",
             object("Sound", name, children(audioFile(name + ".wav"))));
    }
    for (const int jobs : {1, 3}) {
        load({.jobs = jobs});
        EXPECT_THAT((std::vector{*body<Sound>("a").media, *body<Sound>("c").media}),
                    ElementsAre(0, 2));
        EXPECT_EQ(mediaOf("b").name, "b.wav");
    }
}

} // namespace
} // namespace segue::test
