#include "app/looping/file_cure.hpp"
#include "app/source.hpp"
#include "base/files.hpp"
#include "studio.hpp"

#include <gmock/gmock.h>

#include <algorithm>

// Checks of files as users have them: audio, the example project, and other people's loops.
namespace segue::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

CheckReport checkFile(const std::filesystem::path& path) {
    const Source source(path);
    return runCheck(
        {toUtf8(path), source.score(), source.media(), source.kind() == SourceKind::audioFile}, {});
}

std::string wavWithCues(const Audio& audio, const std::vector<std::uint32_t>& cues,
                        const std::string& more = {}) {
    std::string points = littleEndian({static_cast<std::uint32_t>(cues.size())});
    for (const std::uint32_t at : cues) {
        points += littleEndian({at, at}) + "data" + littleEndian({0, 0, at});
    }
    const std::string_view samples(reinterpret_cast<const char*>(audio.samples.data()),
                                   4 * audio.samples.size());
    return riffWave(formatChunk(3, 1, audio.hertz, 32) + riffChunk("data", samples) +
                    riffChunk("cue ", points) + more);
}

TEST(AudioFile, IsJudgedAtItsMarkersAndAtItsWrap) {
    const ScratchFolder folder;
    const Audio audio = joined(chord(4), chord(2, -0.3));
    const CheckReport marked =
        checkFile(folder.write("marked.wav", wavWithCues(audio, {2 * soundHertz, 4 * soundHertz})));
    ASSERT_EQ(marked.seams.size(), 3U);
    EXPECT_EQ(marked.seams[2].seam.kind, Seam::Kind::soundLoop);
    EXPECT_EQ(marked.seams[0].verdict(), Verdict::clean);
    EXPECT_EQ(marked.seams[1].verdict(), Verdict::error);
    EXPECT_EQ(marked.findings.at(marked.seams[1].findings.at(0)).example.value().key,
              marked.seams[1].seam.key);

    const CheckReport plain = checkFile(folder.write("plain.wav", encode(audio, Codec::wav16)));
    ASSERT_EQ(plain.seams.size(), 1U);
    EXPECT_EQ(plain.seams[0].seam.at, FramePos{6 * soundHertz});
    EXPECT_THAT(alarmsOf(plain), ElementsAre("error click", "warning repeats"));
}

TEST(AudioFile, HasNoWrapIfItsMarkersAreNamedAsSeams) {
    const ScratchFolder folder;
    const auto seamsWith = [&](const std::string& label) {
        const std::string labels = riffChunk(
            "LIST", "adtl" + riffChunk("labl", littleEndian({soundHertz}) + label + '\0'));
        return checkFile(folder.write("take.wav", wavWithCues(chord(2), {soundHertz}, labels)))
            .seams.size();
    };
    EXPECT_EQ(seamsWith("Verse"), 2U);
    EXPECT_EQ(seamsWith("Seamstress"), 2U);
    EXPECT_EQ(seamsWith("SEAM"), 1U);
    EXPECT_EQ(seamsWith("Entry: Verse"), 1U);
}

TEST(AudioFile, MarkersOnTheEndsOfItsLoopStandForTheWrap) {
    const ScratchFolder folder;
    const std::string loop = samplerChunk(soundHertz, 3 * soundHertz + 19);
    const CheckReport report = checkFile(
        folder.write("loop.wav", wavWithCues(chord(4), {soundHertz, 3 * soundHertz + 20}, loop)));
    ASSERT_EQ(report.seams.size(), 1U);
    EXPECT_EQ(report.seams[0].seam.kind, Seam::Kind::soundLoop);
    CheckReport cured = report;
    addLoopCures(Source(folder / "loop.wav"), cured);
    EXPECT_THAT(findingOf(cured, "click").cure,
                HasSubstr("loop from frame 22050 up to frame 66150 "));
}

TEST(AudioFile, ThatCannotPlayIsRefused) {
    const ScratchFolder folder;
    EXPECT_THROW(checkFile(folder.write("empty.wav", "RIFF")), Error);
}

TEST(Example, IsCleanAndItsFaultyCopyIsNot) {
    const std::filesystem::path examples = buildFolder() / "examples";
    if (!std::filesystem::exists(examples / "lantern")) {
        GTEST_SKIP() << "the examples are not built when cross-compiling";
    }
    const CheckReport clean = checkFile(examples / "lantern");
    EXPECT_THAT(alarmsOf(clean), IsEmpty());
    EXPECT_GT(clean.coverage.judged, 50U);
    const CheckReport faulty = checkFile(examples / "lantern-faulty");
    for (const char* kind : {"tail", "level", "gap", "shadowed-rule"}) {
        EXPECT_THAT(alarmsOf(faulty), Contains(HasSubstr(kind)));
    }
    EXPECT_EQ(faulty.worst(), Severity::error);
}

TEST(RealLoops, ThreeOfSixAmbiencesHaveSilenceAtTheWrap) {
    const std::filesystem::path loops = sharedFolder() / "loops";
    if (!std::filesystem::exists(loops)) {
        GTEST_SKIP() << "no shared loops";
    }
    std::vector<std::string> withGaps;
    for (const std::string name : {"boat", "fireplace", "rain", "storm", "summer_night", "wind"}) {
        const std::vector<std::string> alarms =
            alarmsOf(checkFile(loops / ("blanket_" + name + ".ogg")));
        if (std::ranges::any_of(alarms,
                                [](const std::string& alarm) { return alarm.ends_with("gap"); })) {
            withGaps.push_back(name);
        }
    }
    EXPECT_THAT(withGaps, ElementsAre("boat", "fireplace", "summer_night"));
}

} // namespace
} // namespace segue::test
