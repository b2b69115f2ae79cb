#include "app/planning/plan.hpp"
#include "audio_files/audio_files.hpp"
#include "base/files.hpp"
#include "mixer/mixer.hpp"
#include "support/folders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

// From a scene file to its markers and samples.
namespace segue::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class Soundscape : public testing::Test {
protected:
    void perform(const std::string& scene, double seconds, std::vector<TimedChange> changes = {}) {
        source = std::make_unique<Source>(folder.write("scene.toml", scene));
        Diagnostics notes;
        plan = makePlan(*source, resolveTarget(source->names(), "", notes),
                        {.at = std::move(changes), .length = fromSeconds(seconds)});
    }

    std::vector<std::int64_t> framesOf(std::string_view labelStart) const {
        std::vector<std::int64_t> frames;
        for (const Marker& marker : plan.markers()) {
            if (marker.label().starts_with(labelStart)) {
                frames.push_back(marker.at.index);
            }
        }
        return frames;
    }

    /// `only` is the name of the one file that is heard.
    std::vector<float> channel(int side, std::int64_t from, std::int64_t frames,
                               const std::string& only = {}) const {
        std::vector<float> stereo(2 * frames);
        const auto heard = [&](std::size_t voice) {
            return only.empty() || plan.timeline.voices[voice].media->name == only;
        };
        Mixer(plan.timeline, source->media(), {.voices = heard}).render({from}, stereo);
        std::vector<float> samples;
        for (std::size_t i = side; i < stereo.size(); i += 2) {
            samples.push_back(stereo[i]);
        }
        return samples;
    }

    std::vector<float> left(std::int64_t from, std::int64_t frames) const {
        return channel(0, from, frames);
    }

    void writeSteady(std::string_view name, float level, std::size_t frames,
                     const std::string& moreChunks = {}) {
        folder.write(name, encode({48000, 2, std::vector(2 * frames, level)}, Codec::wavFloat) +
                               moreChunks);
    }

    ScratchFolder folder;
    std::unique_ptr<Source> source;
    Plan plan;
};

double sharpestBend(std::span<const float> samples) {
    double sharpest = 0;
    for (std::size_t i = 2; i < samples.size(); ++i) {
        sharpest =
            std::max<double>(sharpest, std::abs(samples[i] - 2 * samples[i - 1] + samples[i - 2]));
    }
    return sharpest;
}

/// The lowest peak of any 1.5 ms, which is over half a cycle of the test tone.
double deepestHole(std::span<const float> samples) {
    double deepest = 1;
    for (; samples.size() >= 72; samples = samples.subspan(8)) {
        const auto [low, high] = std::ranges::minmax(samples.first(72));
        deepest = std::min<double>(deepest, std::max(-low, high));
    }
    return deepest;
}

enum class Tags { usual, loopPoints, iTunes, none };

struct GaplessCase {
    std::string name;
    Codec codec;
    Tags tags = Tags::usual;
};

class Gapless : public Soundscape, public testing::WithParamInterface<GaplessCase> {
protected:
    static constexpr std::int64_t period = 24'611;
    static constexpr std::int64_t margin = 3000;

    /// With loop points, the loop lies between an intro that leads into it and some silence.
    static std::string fileOf(Audio audio) {
        const auto& [name, codec, tags] = GetParam();
        if (tags == Tags::loopPoints) {
            const std::vector intro(audio.samples.end() - 2 * margin, audio.samples.end());
            audio.samples.insert(audio.samples.begin(), intro.begin(), intro.end());
            audio.samples.resize(audio.samples.size() + 2 * margin);
            return codec == Codec::wav24
                       ? encode(audio, codec) + samplerChunk(margin, margin + period - 1)
                       : encode(audio, codec, {"LOOPLENGTH=24611", "LOOPSTART=3000"});
        }
        const std::string bytes = encode(audio, codec);
        if (tags == Tags::iTunes) {
            return id3Tag("COMM", {fmt::format("iTunSMPB= 0 240 {:X} {:X}",
                                               23 * 1152 - 576 - period, period)}) +
                   withoutLameHeader(bytes);
        }
        return tags == Tags::none ? withoutLameHeader(bytes) : bytes;
    }
};

TEST_P(Gapless, ToneAndNoiseLoopWithTheirPeriodAndNoHoleOrClick) {
    const Tags tags = GetParam().tags;
    for (const Audio& audio : {loopingTone(period), loopingNoise(period)}) {
        folder.write("bed.audio", fileOf(audio));
        perform("[layers.bed]\nfile = 'bed.audio'\nloop = true", 2);
        const auto wraps = framesOf("Loop: bed");
        ASSERT_EQ(wraps.size(), 3);
        const std::int64_t found = wraps[1] - wraps[0];
        EXPECT_LE(std::abs(found - period), tags == Tags::none ? 96 : 0);
        EXPECT_EQ(wraps[0], found + (tags == Tags::loopPoints ? margin : 0));
        EXPECT_TRUE(left(wraps[0], found) == left(wraps[1], found));
        EXPECT_EQ(plan.diagnostics.size(), tags == Tags::none ? 1 : 0);

        // Beside the body of the loop, give or take 3 dB. A lossy tone keeps a little of the
        // codec's noise there.
        const auto wrap = left(wraps[1] - 480, 960);
        const auto body = left(wraps[1] + 2000, found - 4000);
        const bool lossy = GetParam().codec >= Codec::vorbis;
        EXPECT_LT(sharpestBend(wrap), std::max(1.4 * sharpestBend(body), lossy ? 0.02 : 0));
        EXPECT_GT(deepestHole(wrap), 0.7 * deepestHole(body));
    }
}

INSTANTIATE_TEST_SUITE_P(
    Formats, Gapless,
    testing::Values(GaplessCase{"Wav", Codec::wav24},
                    GaplessCase{"WavWithSmpl", Codec::wav24, Tags::loopPoints},
                    GaplessCase{"Aiff", Codec::aiff}, GaplessCase{"Flac", Codec::flac},
                    GaplessCase{"FlacWithTags", Codec::flac, Tags::loopPoints},
                    GaplessCase{"Vorbis", Codec::vorbis},
                    GaplessCase{"VorbisWithTags", Codec::vorbis, Tags::loopPoints},
                    GaplessCase{"Opus", Codec::opus},
                    GaplessCase{"OpusWithTags", Codec::opus, Tags::loopPoints},
                    GaplessCase{"Mp3", Codec::mp3}, GaplessCase{"Mp3Variable", Codec::mp3Variable},
                    GaplessCase{"Mp3WithTags", Codec::mp3, Tags::loopPoints},
                    GaplessCase{"Mp3FromITunes", Codec::mp3, Tags::iTunes},
                    GaplessCase{"Mp3Untagged", Codec::mp3, Tags::none},
                    GaplessCase{"Mp3VariableUntagged", Codec::mp3Variable, Tags::none}),
    [](const auto& each) { return each.param.name; });

TEST_F(Soundscape, UnmendedMp3ClicksAsTheFileDoes) {
    folder.write("bed.mp3", encode(loopingTone(24'611), Codec::mp3));
    perform("[layers.bed]\nfile = 'bed.mp3'\nloop = true\nmend = false", 1);
    EXPECT_GT(sharpestBend(left(24'611 - 480, 960)), 0.1);
}

class Storm : public Soundscape {
protected:
    /// The music and the rain are at 44.1 kHz, and have these many frames.
    void expectAnExactHour(const std::string& music, std::int64_t musicFrames,
                           std::int64_t rainFrames, const std::string& thunder) {
        writeSteady("door.wav", 0.5, 100);
        perform(
            fmt::format(
                "layers.music = {{file = '{}', loop = true}}\n"
                "layers.rain = {{file = 'rain.mp3', loop = true, volume = 0.25}}\n"
                "layers.thunder = {{files = [{}], every = ['15s', '30s'], volume = [0.2, 1.0]}}\n"
                "layers.door = {{file = 'door.wav', on = 'open_door'}}\n",
                music, thunder),
            3600, {{fromSeconds(3590.25), {"open_door"}}});
        EXPECT_TRUE(plan.diagnostics.empty());
        expectNoDrift("music", toUtf8(toPath(music).filename()), musicFrames);
        expectNoDrift("rain", "rain.mp3", rainFrames);

        std::int64_t last = 0;
        std::set<std::int64_t> waits;
        for (const std::int64_t shot : framesOf("Shot: thunder")) {
            waits.insert(shot - std::exchange(last, shot));
        }
        EXPECT_GT(waits.size(), 140);
        EXPECT_GE(*waits.begin(), 15 * 48000);
        EXPECT_LE(*waits.rbegin(), 30 * 48000);
        EXPECT_GE(last, 3570 * 48000);

        EXPECT_THAT(framesOf("Shot: door"), ElementsAre(172'332'000));
        EXPECT_THAT(channel(0, 172'331'999, 2, "door.wav"), ElementsAre(0, 0.5));
    }

private:
    void expectNoDrift(const std::string& layer, const std::string& file, std::int64_t frames) {
        std::vector<std::int64_t> expected;
        for (std::int64_t pass = 1; pass * frames < 3600 * 44100; ++pass) {
            expected.push_back((pass * frames * 160 + 147 / 2) / 147);
        }
        EXPECT_EQ(framesOf("Loop: " + layer), expected);

        // 147 source frames are 160 of the output's. Late in the hour, the audio must be what it
        // was in the first pass at the same place in the file, and the same fraction of a frame.
        const std::int64_t passes = std::ssize(expected) - 1;
        const std::int64_t offset = 147 * 20 - passes * frames % 147;
        const auto late = channel(0, (passes * frames + offset) / 147 * 160, 2000, file);
        std::vector<float> inFile(2 * 2000 * 147 / 160);
        const auto media = std::ranges::find(source->score().media, file, &MediaSource::name);
        source->media().reader(*media).read({offset}, inFile);
        const double gain = layer == "rain" ? 0.25 : 1;
        for (std::size_t i = 0; i < 12; ++i) {
            EXPECT_NEAR(late[160 * i], gain * inFile[2 * 147 * i], 1e-3) << layer;
        }
    }
};

TEST_F(Storm, AnHourHasEveryWrapAndShotInItsPlace) {
    folder.write("music.ogg", encode(loopingTone(50'003, 44100), Codec::vorbis));
    folder.write("rain.mp3", encode(loopingNoise(61'001, 44100), Codec::mp3));
    writeSteady("a.wav", 0.1F, 1000);
    writeSteady("b.wav", 0.2F, 1000);
    expectAnExactHour("music.ogg", 50'003, 61'001, "'a.wav', 'b.wav'");
}

TEST_F(Storm, AnHourOfRealRecordings) {
    const auto loops = sharedFolder() / "loops";
    if (!std::filesystem::exists(loops)) {
        GTEST_SKIP();
    }
    folder.write("rain.mp3", encode(decodeWithSndfile(loops / "blanket_rain.ogg"), Codec::mp3));
    expectAnExactHour(
        toUtf8(loops / "godot_house_in_a_forest.ogg"), 1'110'210, 5'493'880,
        fmt::format("'{0}1.ogg', '{0}3.ogg', '{0}4.ogg'", toUtf8(loops / "clonk_thunder")));
}

TEST_F(Soundscape, IntroJoinsItsLoopOnTheExactFrame) {
    writeSteady("intro.wav", 0.25, 1001);
    writeSteady("loop.wav", 0.5, 7000);
    perform("layers.a = {intro = 'intro.wav', file = 'loop.wav', loop = 3, delay = '1ms'}", 1);
    EXPECT_THAT(left(47, 2), ElementsAre(0, 0.25));
    EXPECT_THAT(left(48 + 1000, 2), ElementsAre(0.25, 0.5));
    EXPECT_THAT(framesOf("Loop: a"), ElementsAre(8049, 15049));
    EXPECT_THAT(left(22048, 2), ElementsAre(0.5, 0));
}

TEST_F(Soundscape, VorbisLoopAfterAnIntroStartsAsItsFileDoes) {
    writeSteady("intro.wav", 0, 100);
    const auto loop = folder.write("loop.ogg", encode(loopingNoise(4000), Codec::vorbis));
    perform("layers.a = {intro = 'intro.wav', file = 'loop.ogg', loop = true}", 1);
    EXPECT_EQ(left(100, 1)[0], decodeWithSndfile(loop).samples[0]);
}

TEST_F(Soundscape, EventsStartAndStopALoopWithItsFades) {
    writeSteady("bed.wav", 1, 500);
    perform("layers.a = {file = 'bed.wav', loop = true, on = 'go', stop_on = 'halt', "
            "fade_in = '100ms', fade_out = '200ms'}",
            4, {{{1000}, {"go"}}, {{2000}, {"go"}}, {{3000}, {"halt"}}});
    EXPECT_THAT(left(0, 48000), Each(0));
    EXPECT_NEAR(left(48000 + 2400, 1)[0], std::sqrt(0.5), 1e-3);
    // The second start takes the place of the first.
    EXPECT_THAT(left(120'000, 24000), Each(1));
    EXPECT_NEAR(left(144'000 + 4800, 1)[0], std::sqrt(0.5), 1e-3);
    EXPECT_THAT(left(144'000 + 9600, 9600), Each(0));
}

TEST_F(Soundscape, StopEndsALayerThatIsStillWaiting) {
    writeSteady("a.wav", 1, 10);
    const std::string scene = "layers.a = {file = 'a.wav', every = '1s', stop_on = 'halt'}";
    perform(scene, 5, {{{2500}, {"halt"}}});
    EXPECT_THAT(framesOf("Shot: a"), ElementsAre(48000, 96000));
    perform(scene, 5, {{{500}, {"halt"}}});
    EXPECT_THAT(framesOf("Shot: a"), ElementsAre());
}

TEST_F(Soundscape, PoolDrawsAFreshVolumeAndNeverRepeatsAFile) {
    writeSteady("a.wav", 1, 10);
    writeSteady("b.wav", -1, 10);
    perform("layers.p = {files = ['a.wav', 'b.wav'], gap = '10ms', volume = [0.2, 1.0]}", 1);
    const auto shots = framesOf("Shot: p");
    ASSERT_GT(shots.size(), 90);
    std::set<float> levels;
    for (std::size_t i = 1; i < shots.size(); ++i) {
        EXPECT_EQ(shots[i] - shots[i - 1], 490);
        EXPECT_LT(left(shots[i], 1)[0] * left(shots[i - 1], 1)[0], 0);
        levels.insert(std::abs(left(shots[i], 1)[0]));
    }
    EXPECT_GT(levels.size(), 90);
    EXPECT_NEAR(*levels.begin(), 0.22, 0.02);
    EXPECT_NEAR(*levels.rbegin(), 0.95, 0.05);
}

TEST_F(Soundscape, PanPitchAndSwellAreHeard) {
    writeSteady("bed.wav", 0.5, 4800);
    perform("layers.a = {file = 'bed.wav', loop = true, pan = -1}", 1);
    EXPECT_GE(channel(0, 100, 1)[0], 0.5);
    EXPECT_NEAR(channel(1, 100, 1)[0], 0, 1e-6);

    perform("layers.a = {file = 'bed.wav', loop = true, pitch = '-12 semitones'}", 0.5);
    EXPECT_THAT(framesOf("Loop: a"), ElementsAre(9600, 19200));

    perform("layers.a = {file = 'bed.wav', loop = true, swell = {volume = [0.2, 1], period = 1}}",
            2);
    const auto [low, high] = std::ranges::minmax(left(0, 48000));
    EXPECT_NEAR(low, 0.1, 1e-3);
    EXPECT_NEAR(high, 0.5, 1e-3);
    EXPECT_NEAR(left(5000, 1)[0], left(53000, 1)[0], 1e-3);
}

TEST_F(Soundscape, MusicChangesOnTheBeatOrBarOfWhatIsPlaying) {
    writeSteady("slow.wav", 0.25, 4 * 96000);
    writeSteady("fast.wav", 0.5, 4 * 48000);
    const std::string scene = "[layers.m]\nswitch = 'mood'\ntempo = 120\nwhen.slow = 'slow.wav'\n"
                              "when.fast = {file = 'fast.wav', tempo = 240}\nwhen.off = {}\n";
    const std::vector<TimedChange> changes{
        {{2100}, {"mood", "fast"}}, {{5100}, {"mood", "slow"}}, {{8100}, {"mood", "off"}}};
    perform(scene + "sync = 'beat'", 12, changes);
    EXPECT_THAT(framesOf("Transition"), ElementsAre(120'000, 252'000, 396'000));
    perform(scene, 12, changes);
    EXPECT_THAT(framesOf("Transition"), ElementsAre(192'000, 288'000, 480'000));
    EXPECT_THAT(left(0, 192'000), Each(0.25));
    EXPECT_THAT(left(192'000 + 960, 90'000), Each(0.5));
    EXPECT_THAT(left(480'000 + 960, 90'000), Each(0));
}

TEST_F(Soundscape, MusicKeepsItsLoopPointsAndRingsOverItsLastBar) {
    writeSteady("a.wav", 0.25, 60000, samplerChunk(10000, 49999));
    perform("layers.m = {switch = 's', when.x = 'a.wav'}", 2);
    EXPECT_THAT(framesOf("Entry"), ElementsAre(0, 10000, 50000, 90000));
    EXPECT_THAT(left(0, 96000), Each(0.25));

    writeSteady("b.wav", 0.25, 48100);
    perform("layers.m = {switch = 's', tempo = 240, when.x = {file = 'b.wav', bars = 1}}", 2);
    EXPECT_THAT(left(47999, 2), ElementsAre(0.25, 0.5));
    EXPECT_THAT(left(48099, 2), ElementsAre(0.5, 0.25));
}

TEST_F(Soundscape, LossyMusicIsMendedToo) {
    folder.write("a.mp3", encode(loopingTone(24'611), Codec::mp3));
    perform("layers.m = {switch = 's', when.x = 'a.mp3'}", 1);
    EXPECT_LT(sharpestBend(left(24'611 - 480, 960)), 0.02);
}

TEST_F(Soundscape, MissingFilesAreNamedWhenTheyWouldPlay) {
    perform(
        "layers.a = {file = 'gone.ogg', loop = true}\nlayers.b = {file = 'idle.ogg', on = 'x'}\n"
        "layers.m = {switch = 's', when.x = 'lost.ogg'}",
        10);
    std::vector<std::string> named;
    named.reserve(plan.diagnostics.size());
    for (const Diagnostic& diagnostic : plan.diagnostics) {
        named.push_back(std::string(nameOf(diagnostic.kind)) + " " +
                        toUtf8(toPath(diagnostic.file).filename()));
    }
    EXPECT_THAT(named,
                testing::UnorderedElementsAre("missing-media gone.ogg", "missing-media lost.ogg"));
}

TEST_F(Soundscape, AtTheLastBarLineTheOldMusicRunsOnAndTheNewKeepsTheBar) {
    folder.write("slow.wav", encode(loopingTone(192'000), Codec::wav16));
    folder.write("quick.wav", encode(loopingTone(288'000), Codec::wav16));
    perform(R"([layers.music]
               switch = "pace"
               crossfade = "1s"
               keep_position = true
               when.slow = { file = "slow.wav", tempo = 120 }
               when.quick = { file = "quick.wav", tempo = 160 })",
            6, {{{3000}, {"pace", "quick"}}});
    EXPECT_GT(channel(0, 192'000, 1, "slow.wav")[0], 0.9 * channel(0, 0, 1)[0]);
    const auto quick = std::ranges::find(plan.timeline.voices, "quick.wav",
                                         [](const Voice& voice) { return voice.media->name; });
    // Two bars at 160 last three seconds.
    EXPECT_EQ(quick->pace.elapsedAt({192'000}), 144'000);
}

} // namespace
} // namespace segue::test
