#include "app/source.hpp"
#include "base/files.hpp"
#include "beside_wwise.hpp"

namespace segue::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

using WwiseOption = BesideWwise;
INSTANTIATE_TEST_SUITE_P(Year, WwiseOption, testing::Values(2021, 2025),
                         testing::PrintToStringParamName());

TEST_P(WwiseOption, NothingConnectsWithoutIt) {
    EXPECT_EQ(segue({"render", project, "Story", "-t", "1s"}).status, 0);
    EXPECT_THAT(segue({"render", project, "Story", "--via-bank"}).errors, HasSubstr("add --wwise"));
    EXPECT_THAT(segue({"save-event", project, "Story"}).errors, HasSubstr("add --wwise"));
    EXPECT_THAT(wwise.state().calls, IsEmpty());
}

TEST_P(WwiseOption, RendersTheSelectionOfTheOpenProject) {
    wwise.change([](auto& state) {
        state.selection = {{storyGuid, "MusicPlaylistContainer"},
                           {"{00000000-0000-0000-0000-00000000000F}", "Folder"},
                           {combatGuid, "MusicPlaylistContainer"}};
    });
    const auto result = segue({"render", "--wwise", "-t", "1s"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_TRUE(exists("Story.wav") && exists("Combat.wav"));
}

TEST_P(WwiseOption, TakesATargetWithoutASource) {
    std::filesystem::create_directory(folder / "Explore");
    const auto port = "--wwise=" + std::to_string(wwise.port());
    const auto result = segue({"render", port, "Explore", "Story", "-t", "1s"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_TRUE(exists("Explore.wav") && exists("Story.wav"));
}

TEST_P(WwiseOption, SavesOnlyWhenTold) {
    wwise.change([](auto& state) { state.dirty = true; });
    EXPECT_THAT(segue({"plan", "--wwise", "Story"}).errors, HasSubstr("unsaved edits"));
    EXPECT_TRUE(wwise.state().dirty);
    EXPECT_THAT(segue({"plan", "--wwise", "Story", "--save"}).errors,
                testing::Not(HasSubstr("unsaved edits")));
    EXPECT_FALSE(wwise.state().dirty);
}

TEST_P(WwiseOption, LeavesAnotherProjectAlone) {
    wwise.change([](auto& state) { state.dirty = true; });
    const auto other = toUtf8(buildFolder() / "examples/lantern");
    const auto rendered = segue({"render", other, "Story", "-t", "1s", "--wwise", "--save"});
    EXPECT_EQ(rendered.status, 0);
    EXPECT_THAT(rendered.errors, HasSubstr("another project open"));
    EXPECT_EQ(segue({"save-event", other, "Story", "--wwise"}).status, 2);
    EXPECT_TRUE(wwise.state().dirty);
    EXPECT_THAT(wwise.state().events, IsEmpty());
}

TEST_P(WwiseOption, WorkFromTheFilesGoesOnWithoutWwise) {
    wwise.quit();
    const auto named = segue({"render", project, "Story", "-t", "1s", "--wwise"});
    EXPECT_EQ(named.status, 0);
    EXPECT_THAT(named.errors, HasSubstr("warning: nothing listens"));
    const auto unnamed = segue({"render", "--wwise"});
    EXPECT_EQ(unnamed.status, 2);
    EXPECT_THAT(unnamed.errors, HasSubstr("error: nothing listens"));
}

using SaveEvent = BesideWwise;
INSTANTIATE_TEST_SUITE_P(Year, SaveEvent, testing::Values(2021, 2025),
                         testing::PrintToStringParamName());

TEST_P(SaveEvent, TurnsAScriptIntoDelayedActions) {
    const auto result = segue({"save-event", "--wwise", "Music", "--name", "Seam_Check", "--cycle",
                               "Gameplay=Explore,Combat", "--every", "15s", "--at", "20.5s",
                               "Treasure_Found", "--at", "40s", "Stop_Music", "-t", "45s"});
    ASSERT_EQ(result.status, 0) << result.errors;
    ASSERT_EQ(wwise.state().events.size(), 1U);
    const nlohmann::json event = wwise.state().events.begin()->second;
    EXPECT_EQ(event["name"], "Seam_Check");

    const Source source(toPath(project));
    const Score& score = source.score();
    const auto& values = score.groups.at({.id = hashName("Gameplay")}).values;
    const auto valueGuid = [&](const char* name) {
        return std::ranges::find(values, name, &Identity::name)->guid;
    };
    using Row = std::tuple<double, int, std::string>;
    std::vector<Row> actions;
    for (const auto& action : event["children"]) {
        actions.emplace_back(action.value("@Delay", 0.0), action["@ActionType"], action["@Target"]);
    }
    const std::vector<Row> expected{
        {0, 23, valueGuid("Explore")},
        {0, 1, musicGuid},
        {15, 23, valueGuid("Combat")},
        {20.5, 35, score.triggers.at(hashName("Treasure_Found")).guid},
        {30, 23, valueGuid("Explore")},
        {40, 41, score.events.at(hashName("Stop_Music")).identity.guid}};
    EXPECT_EQ(actions, expected);
}

TEST_P(SaveEvent, RefusesWhatWwiseCannotHold) {
    std::filesystem::create_directories(projectFolder / "Game Parameters");
    writeFile(projectFolder / "Game Parameters/Wind.wwu",
              R"(<WwiseDocument><GameParameters>
                   <WorkUnit Name="Wind" ID="{00000001-0000-4000-8000-000000000000}"><ChildrenList>
                     <GameParameter Name="Wind" ID="{00000002-0000-4000-8000-000000000000}"/>
                 </ChildrenList></WorkUnit></GameParameters></WwiseDocument>)");
    EXPECT_THAT(segue({"save-event", "--wwise", "Music", "--ramp", "1s", "61s", "Wind=5"}).errors,
                HasSubstr("60 s at most"));
    EXPECT_THAT(
        segue({"save-event", "--wwise", "Music", "--at", "11m", "Gameplay=Combat", "-t", "12m"})
            .errors,
        HasSubstr("10 minutes at most"));
    EXPECT_THAT(segue({"save-event", "--wwise", "Music", "--name", "2 seams"}).errors,
                HasSubstr("letters, digits and underscores"));
    EXPECT_THAT(wwise.state().events, IsEmpty());

    EXPECT_THAT(segue({"save-event", "--wwise", "Story-Theme", "--seed", "3"}).errors,
                HasSubstr("cannot hold a seed"));
    EXPECT_EQ(wwise.callsTo("core.object.create").at(0)["name"], "Segue_Story_Theme");
}

} // namespace
} // namespace segue::test
