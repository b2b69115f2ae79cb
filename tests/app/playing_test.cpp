#include "app/names/binding.hpp"
#include "app/planning/live_session.hpp"
#include "app/rendering/batch.hpp"
#include "base/random.hpp"
#include "mixer/mixer.hpp"
#include "sequencer/sequencer.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <thread>

namespace segue::test {
namespace {

class PlayingTheExample : public ::testing::Test {
protected:
    static std::vector<std::pair<std::int64_t, std::string>> labelsOf(std::span<const Marker> all) {
        std::vector<std::pair<std::int64_t, std::string>> labels;
        for (const Marker& marker : all) {
            labels.emplace_back(marker.at.index, marker.label());
        }
        return labels;
    }

    const Source source{buildFolder() / "examples/lantern"};
    Diagnostics notes;
    const Target music = resolveTarget(source.names(), "Music", notes);
    ScratchFolder folder;
};

TEST_F(PlayingTheExample, ALiveSessionEqualsTheRenderOfItsSavedScript) {
    const std::array<Change, 4> changes{
        {{"Gameplay", "Explore"}, {"Gameplay", "Combat"}, {"Treasure_Found"}, {"Enter_Story"}}};
    for (const std::uint64_t seed : {1, 2, 3}) {
        SCOPED_TRACE(seed);
        RandomStream random(seed, 0);
        const SampleRate rate{seed == 3 ? 44100 : 48000};
        LiveSession session(source, music, {.seed = seed, .from = {seed == 2 ? 4321.0 : 0}}, rate);
        session.post(changes[0]);
        std::vector<float> live;
        std::vector<Marker> markers;
        for (int block = 0; block < 150; ++block) {
            std::vector<float> stereo(2 * (1 + random.below(8000)));
            session.pull(stereo);
            live.insert(live.end(), stereo.begin(), stereo.end());
            std::ranges::move(session.takeMarkers(), std::back_inserter(markers));
            if (random.below(20) == 0) {
                EXPECT_GE(session.post(changes.at(random.below(4))), session.position());
            }
        }
        EXPECT_THROW(session.post({"Nonsense"}), Error);

        const Script saved = parseScript(formatScript(session.script()), "saved.toml");
        const Plan plan = makePlan(source, music, saved, {rate});
        std::vector<float> offline(2 * plan.range.length().count);
        Mixer(plan.timeline, source.media()).render(plan.range.begin, offline);
        EXPECT_GT(markers.size(), 2U);
        EXPECT_EQ(labelsOf(markers), labelsOf(plan.markers()));
        EXPECT_TRUE(live == offline);
    }
}

TEST_F(PlayingTheExample, ALiveSessionEndsWithItsMusicAndStartsAgain) {
    LiveSession session(source, resolveTarget(source.names(), "Alarm", notes), {}, {8000});
    std::vector<float> second(16'000);
    for (int i = 0; i < 20 && !session.ended(); ++i) {
        session.pull(second);
    }
    EXPECT_TRUE(session.ended());
    EXPECT_GE(session.position().index, 4 * 8000);
    session.post({"Play_Music"});
    EXPECT_FALSE(session.ended());
}

TEST_F(PlayingTheExample, AScriptMadeFromInputsPlaysAsTheyDid) {
    const Score& score = source.score();
    const ShortId explore = resolveTarget(source.names(), "Explore", notes).identity.id;
    const auto& items = score.node(explore)->as<Playlist>()->root.children;
    const SequencerOptions options{
        {44100},
        5,
        {.playlistItems = {{explore, {items.at(2).id, items.at(2).id, items.at(0).id}}}}};
    const GroupRef gameplay = score.groups.begin()->first;
    const std::vector<Input> inputs{{{}, setGroupAction(gameplay, hashName("Explore"))},
                                    {{}, playAction(music.identity.id)},
                                    {{333'333}, triggerAction(hashName("Treasure_Found"))},
                                    {{1'234'567}, setGroupAction(gameplay, hashName("Combat"))}};
    Sequencer sequencer(score, source.media(), notes, options);
    for (const Input& input : inputs) {
        sequencer.post(input);
    }
    sequencer.advanceTo({44100 * 60});

    Script script = scriptFrom(source.names(), music, inputs, options);
    script.length = fromSeconds(60);
    EXPECT_THAT(script.picks.at(0).choices,
                ::testing::ElementsAre("Explore-C", "Explore-C", "Explore-A"));
    EXPECT_EQ(labelsOf(makePlan(source, music, script, {options.rate}).markers()),
              labelsOf(sequencer.timeline().markers));
}

TEST_F(PlayingTheExample, ProgressRisesToOneOnTheCallersThread) {
    const Plan plan = makePlan(source, music, {.length = {{20'000}}});
    std::vector<double> shares;
    const auto caller = std::this_thread::get_id();
    renderPlan(source, plan, {.output = folder / "a.wav", .jobs = 3}, [&](double done) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        shares.push_back(done);
        return true;
    });
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(shares.front(), 0);
    EXPECT_EQ(shares.back(), 1);
}

TEST_F(PlayingTheExample, TheStemsThatWereWholeBeforeACancelAreToldOf) {
    const Plan plan =
        makePlan(source, music, {.set = {{"Gameplay", "Combat"}}, .length = {{5000}}});
    std::vector<std::filesystem::path> told;
    const RenderOptions options{
        .output = folder.path(),
        .stems = Stems::byTrack,
        .jobs = 1,
        .onWritten = [&](const RenderedFile& file) { told.push_back(file.spec.path); }};
    EXPECT_THROW(renderPlan(source, plan, options, [&](double) { return told.empty(); }), Error);
    const std::vector<std::filesystem::path> written(
        std::filesystem::directory_iterator(folder.path()), {});
    EXPECT_EQ(told.size(), 1U);
    EXPECT_EQ(written, told);
}

TEST_F(PlayingTheExample, CancellingLeavesNoFile) {
    const Plan plan = makePlan(source, music, {.length = {{20'000}}});
    for (const char* name : {"a.wav", "a.flac", "a.ogg", "a.opus", "a.mp3"}) {
        try {
            renderPlan(source, plan, {.output = folder / name, .jobs = 1},
                       [](double done) { return done == 0; });
            ADD_FAILURE() << name << " was not cancelled";
        } catch (const Error& error) {
            EXPECT_TRUE(isCancellation(error));
        }
        EXPECT_TRUE(std::filesystem::is_empty(folder.path())) << name;
    }
}

} // namespace
} // namespace segue::test
