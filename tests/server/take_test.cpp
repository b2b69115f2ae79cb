#include "audio_files/audio_files.hpp"
#include "base/files.hpp"
#include "server/take_shelf.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

namespace segue::server {
namespace {

using testing::Each;

constexpr std::int64_t loopFrames = 50'000;

/// A file that loops, so that each sample of a take is known.
class TakeTest : public testing::Test {
protected:
    std::shared_ptr<Take> takeOf(Milliseconds length) const {
        Diagnostics ignored;
        const Target target = resolveTarget(source->names(), "", ignored);
        return std::make_shared<Take>(
            source, passageOf(source->score(), makePlan(*source, target, {.length = length})));
    }

    std::vector<float> expected(std::int64_t from, std::int64_t frames) const {
        std::vector<float> stereo;
        for (std::int64_t i = 2 * from; i < 2 * (from + frames); ++i) {
            stereo.push_back(audio.samples[static_cast<std::size_t>(i % (2 * loopFrames))]);
        }
        return stereo;
    }

    test::ScratchFolder folder;
    test::Audio audio = test::loopingTone(loopFrames);
    std::filesystem::path file = folder.write("loop.wav", encode(audio, test::Codec::wavFloat));
    std::shared_ptr<const Source> source = std::make_shared<Source>(file);
};

TEST_F(TakeTest, GivesAnyBlockExactlyAndNoneOutside) {
    const auto take = takeOf(fromSeconds(2));
    const std::int64_t length = blockLength.count;
    EXPECT_EQ(*take->block(2, {}), expected(2 * length, 96'000 - 2 * length));
    EXPECT_EQ(*take->block(1, {}), expected(length, length));
    for (const std::int64_t outside : {std::int64_t{-1}, std::int64_t{3}, std::int64_t{1} << 53}) {
        EXPECT_THROW(take->block(outside, {}), Error);
    }
}

TEST_F(TakeTest, PeaksAreTheExtremesOfEachStretch) {
    const auto take = takeOf(Milliseconds{1001});
    const std::int64_t step = take->peakLength().count;
    std::vector<float> wanted;
    for (std::int64_t from = 0; from < 48'048; from += step) {
        const std::vector<float> stereo = expected(from, std::min(step, 48'048 - from));
        for (const std::size_t channel : {0U, 1U}) {
            std::set<float> samples;
            for (std::size_t i = channel; i < stereo.size(); i += 2) {
                samples.insert(stereo[i]);
            }
            wanted.insert(wanted.end(), {*samples.begin(), *samples.rbegin()});
        }
    }
    EXPECT_EQ(take->scan({}), wanted);
}

TEST_F(TakeTest, TheSidesOfALoopAreItsTwoHalves) {
    const auto take = takeOf(fromSeconds(2));
    const auto& marks = take->passage().marks;
    const auto wrap = static_cast<std::size_t>(
        std::ranges::find(marks, FramePos{loopFrames}, &Mark::at) - marks.begin());
    std::vector<float> wanted = expected(blockLength.count, blockLength.count);
    std::fill(wanted.begin() + 2 * (loopFrames - blockLength.count), wanted.end(), 0.0F);
    EXPECT_EQ(*take->block(1, {wrap, SeamSide::outgoing}), wanted);
    EXPECT_THAT(*take->block(0, {wrap, SeamSide::incoming}), Each(0.0F));
    EXPECT_THROW(take->block(0, {marks.size(), SeamSide::incoming}), Error);
}

TEST_F(TakeTest, AfterASaveItPlaysWhatItKeptAndNothingOfTheNewFile) {
    const auto scanned = takeOf(fromSeconds(2));
    const auto unscanned = takeOf(fromSeconds(2));
    scanned->scan({});
    folder.write("loop.wav", encode(test::loopingNoise(loopFrames), test::Codec::wavFloat));
    scanned->noteSaved({toUtf8(file)});
    unscanned->noteSaved({toUtf8(file)});
    EXPECT_EQ(*scanned->block(1, {}), expected(blockLength.count, blockLength.count));
    EXPECT_THROW(unscanned->block(1, {}), Error);
}

TEST_F(TakeTest, AChoiceOfTracksIsKeptApartFromTheWholeMixOverASave) {
    const auto take = takeOf(fromSeconds(2));
    const Solo muted{.tracks = {.muted = {take->passage().tracks.at(0)}}};
    EXPECT_THAT(take->scan({}, muted.tracks), Each(0.0F));
    take->scan({});
    take->noteSaved({toUtf8(file)});
    EXPECT_THAT(*take->block(1, muted), Each(0.0F));
    EXPECT_EQ(*take->block(1, {}), expected(blockLength.count, blockLength.count));
}

TEST_F(TakeTest, AScanCanBeCancelled) {
    EXPECT_THROW(takeOf(fromSeconds(3600))->scan([](double) { return false; }), Error);
}

TEST_F(TakeTest, TheShelfKeepsThoseUsedLast) {
    TakeShelf shelf;
    const int used = shelf.add(takeOf(fromSeconds(1)));
    const int unused = shelf.add(takeOf(fromSeconds(1)));
    for (int i = 0; i < 20; ++i) {
        EXPECT_NE(shelf.find(used), nullptr);
        shelf.add(takeOf(fromSeconds(1)));
    }
    EXPECT_THROW(shelf.find(unused), Error);
}

TEST_F(TakeTest, TheShelfKeepsWhatAnyTabHolds) {
    TakeShelf shelf;
    const int held = shelf.add(takeOf(fromSeconds(1)));
    shelf.hold("one", {held});
    shelf.hold("two", {held});
    for (int i = 0; i < 20; ++i) {
        shelf.add(takeOf(fromSeconds(1)));
    }
    shelf.hold("one", {});
    EXPECT_NE(shelf.find(held), nullptr);
    shelf.hold("two", {});
    EXPECT_THROW(shelf.find(held), Error);
}

TEST_F(TakeTest, TheShelfLetsGoOfOldReadingsOfASource) {
    TakeShelf shelf;
    std::vector<std::weak_ptr<const Source>> readings;
    for (int save = 0; save < 4; ++save) {
        source = std::make_shared<Source>(file);
        readings.emplace_back(source);
        shelf.add(takeOf(fromSeconds(1)));
        shelf.add(takeOf(fromSeconds(1)));
    }
    EXPECT_TRUE(readings[0].expired());
    EXPECT_FALSE(readings[1].expired());
}

} // namespace
} // namespace segue::server
