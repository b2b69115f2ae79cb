#include "program.hpp"

#include "app/planning/plan.hpp"

namespace segue::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class RealProjects : public ProgramTest {
protected:
    void SetUp() override {
        if (!fs::exists(corpus)) {
            GTEST_SKIP() << "no corpus of real projects";
        }
    }

    /// The frames of the markers of one kind. Music is timed by its cues, so Cube plans without its
    /// audio.
    std::vector<std::int64_t> framesOf(Marker::Kind kind, const char* target,
                                       const Script& script) {
        const Source cube(corpus / "cube-2022");
        Diagnostics notes;
        const Plan plan = makePlan(cube, resolveTarget(cube.names(), target, notes), script);
        std::vector<std::int64_t> frames;
        for (const Marker& marker : plan.markers()) {
            if (marker.kind == kind) {
                frames.push_back(marker.at.index);
            }
        }
        return frames;
    }

    /// What planning each playable object and event of a project names as not rendered. What is
    /// said of a synthesiser's own sound, such as its modulators, counts as the synthesiser.
    static std::set<std::string> unrenderedIn(const Source& source) {
        std::map<std::string, std::set<std::string>> byObject;
        for (const Target& target : listTargets(source.score())) {
            for (const auto& said : makePlan(source, target, {.length = {{20'000}}}).diagnostics) {
                if (said.kind == DiagnosticKind::notRendered) {
                    byObject[said.object].insert(said.message);
                }
            }
        }
        std::set<std::string> features;
        for (const auto& [object, messages] : byObject) {
            const auto synthesiser = std::ranges::find_if(messages, [](const std::string& message) {
                return message.find("Synth One") != std::string::npos;
            });
            if (synthesiser != messages.end()) {
                features.insert(*synthesiser);
            } else {
                features.insert(messages.begin(), messages.end());
            }
        }
        return features;
    }

    const fs::path corpus = sharedFolder() / "corpus";
};

TEST_F(RealProjects, CubesStoryAndExploreEnterOnTheirFrames) {
    EXPECT_THAT(framesOf(Marker::Kind::entry, "Story", {.length = {{140'000}}}),
                ElementsAre(0, 3'072'000, 6'144'000));
    auto explore = framesOf(Marker::Kind::entry, "Explore", {.length = {{240'000}}});
    ASSERT_GE(explore.size(), 8U);
    explore.resize(2);
    EXPECT_THAT(explore, ElementsAre(83'478, 1'419'130));
}

TEST_F(RealProjects, CubesTransitionsWaitForTheirFadeIns) {
    const Script script{.set = {{"PlayerLife", "Alive"}, {"Music_State", "Gameplay"}},
                        .cycles = {{"Gameplay_Switch", {"Explore", "Combat"}, {15'000}}},
                        .length = {{55'000}}};
    EXPECT_THAT(framesOf(Marker::Kind::change, "Wwise 201 Music", script),
                ElementsAre(720'000, 1'440'000, 2'160'000));
    EXPECT_THAT(framesOf(Marker::Kind::transition, "Wwise 201 Music", script),
                ElementsAre(734'400, 1'536'000, 2'174'400));
}

TEST_F(RealProjects, EveryObjectPlansAndOnlyTheseKindsOfFeatureAreLeftOut) {
    // The last two are audio that only the running game has.
    const auto allowed = ::testing::ContainsRegex(
        "Convolution Reverb|Pitch Shifter|Harmonizer|Time Stretch|Distortion|Flanger|Tremolo|"
        "an RTPC on |SoundSeed|Mastering Suite|Auro|3D positioning|Audio Input|external source");
    int projects = 0;
    for (const auto& entry : fs::directory_iterator(corpus)) {
        if (entry.is_directory()) {
            SCOPED_TRACE(toUtf8(entry.path().filename()));
            ++projects;
            for (const std::string& feature : unrenderedIn(Source(entry.path()))) {
                std::cout << toUtf8(entry.path().filename()) << ": " << feature << '\n';
                EXPECT_THAT(feature, allowed);
            }
        }
    }
    EXPECT_GE(projects, 16);
}

TEST_F(RealProjects, ThoseWithAudioRenderIt) {
    for (const auto& [project, target] : {std::pair("animalfps-2019", "Music"),
                                          {"dkkong-2025", "Mx_Lose"},
                                          {"malone-2017", "mus-search-reveal-win"}}) {
        const auto result =
            run({"render", toUtf8(corpus / project), target, "-t", "10s", "-o", "a.wav"});
        ASSERT_EQ(result.status, 0) << result.errors;
        EXPECT_GT(std::ranges::max(audioOf("a.wav").samples), 0.05) << project;
        EXPECT_THAT(cuesOf("a.wav").at(0).second, HasSubstr("Entry: "));
    }
}

} // namespace
} // namespace segue::test
