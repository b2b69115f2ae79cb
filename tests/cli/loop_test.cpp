#include "audio_files/tune.hpp"
#include "program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <numeric>

namespace segue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LoopCommand : public ProgramTest {
protected:
    nlohmann::json best(const Audio& audio, Words more = {}, Codec codec = Codec::wav16) {
        const std::string name = codec == Codec::mp3 ? "in.mp3" : "in.wav";
        folder.write(name, encode(audio, codec));
        more.insert(more.begin(), {"loop", name, "--json", "--format", "f32", "-o", "out.wav"});
        const ProcessResult result = run(more);
        EXPECT_EQ(result.status, 0) << result.errors;
        const ProcessResult check = run({"check", "out.wav", "--fail-on", "warning"});
        EXPECT_EQ(check.status, 0) << check.output;
        return nlohmann::json::parse(result.output).at("loops").at(0);
    }
    static double periodOf(const nlohmann::json& loop) {
        return loop.at("end").get<double>() - loop.at("begin").get<double>();
    }
    static Audio after(Audio first, const Audio& second) {
        first.samples.insert(first.samples.end(), second.samples.begin(), second.samples.end());
        return first;
    }
    Audio silence(int frames) const { return {tune.hertz, 1, std::vector<float>(frames)}; }

    const Tune tune{.bpm = 131};
    const double period = static_cast<double>(tune.frames());
};

TEST_F(LoopCommand, FindsTheWholePeriodOfAnAlbumTrackAfterItsIntro) {
    const Tune intro{.bpm = 131, .bars = 2, .seed = 9};
    Audio album = after(intro.loop(), cycled(tune.loop(), 0, 2 * tune.frames() + 80'000));
    for (std::size_t at = 0; at < 80'000; ++at) {
        album.samples[album.samples.size() - 1 - at] *= static_cast<float>(at) / 80'000;
    }
    const auto loop = best(album, {}, Codec::mp3);
    EXPECT_EQ(periodOf(loop), period);
    EXPECT_NEAR(loop.at("begin").get<double>(), static_cast<double>(intro.frames()),
                0.5 * tune.hertz);
    EXPECT_NEAR(loop.at("bars").get<double>(), 8, 0.001);
    EXPECT_EQ(audioOf("out.wav").frames(), loop.at("end"));
}

TEST_F(LoopCommand, CutsABounceThatRunsOn) {
    EXPECT_EQ(periodOf(best(cycled(tune.loop(), 0, tune.frames() + 60'000))), period);
}

TEST_F(LoopCommand, KeepsAPassThatEndsByRepeatingASection) {
    const Audio section = Tune{.bpm = 131, .bars = 4, .seed = 5}.loop();
    const Audio piece = after(after(tune.loop(), section), section);
    EXPECT_EQ(periodOf(best(piece)), static_cast<double>(piece.frames()));
}

TEST_F(LoopCommand, TakesOffSilenceAtTheEdges) {
    const Audio pass = cycled(tune.loop(), 500, tune.frames());
    EXPECT_NEAR(periodOf(best(after(after(silence(900), pass), silence(7000)))), period, 5);
}

TEST_F(LoopCommand, FoldsATailOntoTheStart) {
    for (const Words& hints : {Words{}, Words{"--tempo", "131"}, Words{"--bars", "8"},
                               Words{"--tempo", "131", "--bars", "8"}}) {
        const auto loop = best(tune.bounce(), hints);
        EXPECT_EQ(loop.at("method"), "tail");
        ASSERT_EQ(periodOf(loop), period);
        const Audio written = audioOf("out.wav");
        Audio left{tune.hertz, 1};
        for (std::size_t at = 0; at < written.samples.size(); at += 2) {
            left.samples.push_back(written.samples[at]);
        }
        EXPECT_LT(largestDifference(left, tune.loop()), 1e-3);
    }
    const std::string bytes = readFile(folder / "out.wav");
    EXPECT_THAT(bytes.substr(bytes.rfind("acid") + 20),
                littleEndian({32, 0x00040004, std::bit_cast<std::uint32_t>(131.0F)}));
}

TEST_F(LoopCommand, CrossfadesAnAmbienceClearOfItsEvents) {
    Audio rain = scaled(loopingNoise(std::int64_t{30} * tune.hertz, tune.hertz, 1), 0.3F);
    const int drip = 28 * tune.hertz;
    for (int at = 0; at < tune.hertz; ++at) {
        const float fade = static_cast<float>(at) / static_cast<float>(tune.hertz);
        rain.samples[at] *= fade;
        rain.samples[rain.samples.size() - 1 - at] *= fade * fade * fade;
        rain.samples[drip + at] += 0.4F * std::sin(static_cast<float>(at)) * std::exp(-12 * fade);
    }
    const auto loop = best(rain);
    EXPECT_EQ(loop.at("method"), "crossfade");
    EXPECT_LE(loop.at("end").get<int>() + 2 * tune.hertz, drip + tune.hertz / 20);
    const Audio written = audioOf("out.wav");
    const auto powerAt = [&](std::int64_t from) {
        const std::vector<float> part = cycled(written, from, tune.hertz).samples;
        return std::inner_product(part.begin(), part.end(), part.begin(), 0.0);
    };
    EXPECT_NEAR(10 * std::log10(powerAt(tune.hertz / 2) / powerAt(std::int64_t{5} * tune.hertz)), 0,
                1);
}

TEST_F(LoopCommand, CutsAtGivenPoints) {
    const Audio audio = cycled(tune.loop(), 0, 60'000);
    const auto written = [&](Words words) {
        folder.write("in.wav", encode(audio, Codec::wavFloat));
        words.insert(words.begin(), {"loop", "in.wav", "--format", "f32", "-o", "out.wav"});
        const ProcessResult result = run(words);
        EXPECT_EQ(result.status, 0) << result.errors;
        std::vector<float> left;
        for (std::size_t at = 0; const float sample : audioOf("out.wav").samples) {
            left.insert(left.end(), at++ % 2 == 0 ? 1 : 0, sample);
        }
        return left;
    };
    const auto part = [&](int from, int to) {
        return std::vector(audio.samples.begin() + from, audio.samples.begin() + to);
    };
    EXPECT_EQ(written({"--begin", "9000"}), audio.samples);
    EXPECT_EQ(written({"--begin", "9000", "--end", "50001", "--no-intro"}), part(9000, 50'001));
    EXPECT_EQ(written({"--begin", "9000", "--end", "50001", "--intro-from", "7"}), part(7, 50'001));

    // The intro leads into the start as it was, and the loop that follows is the same as without
    // it.
    for (const char* join : {"mend", "crossfade", "fold"}) {
        const auto alone =
            written({"--begin", "9000", "--end", "50001", "--join", join, "--no-intro"});
        const auto whole = written({"--begin", "9000", "--end", "50001", "--join", join});
        const auto later = std::ssize(whole) - 50'001;
        ASSERT_GT(later, 0) << join;
        EXPECT_EQ(std::vector(whole.begin(), whole.begin() + 9000 + later),
                  part(0, 9000 + static_cast<int>(later)))
            << join;
        std::vector<float> pass(whole.begin() + 9000 + later, whole.end());
        std::rotate(pass.begin(), pass.end() - later, pass.end());
        EXPECT_EQ(pass, alone) << join;
    }
}

TEST_F(LoopCommand, RefusesPointsThatCannotLoop) {
    folder.write("in.wav", encode(cycled(tune.loop(), 0, 60'000), Codec::wav16));
    for (auto [words, cause] : std::vector<std::pair<Words, const char*>>{
             {{"--end", "60001"}, "which ends at 60000"},
             {{"--begin", "500", "--end", "400"}, "at least 100 ms"},
             {{"--begin", "5", "--intro-from", "6"}, "before the loop"},
             {{"--begin", "5", "--join", "crossfade"}, "there is 0 ms"},
             {{"--begin", "5", "--join", "mend", "--join-length", "1s"}, "1 to 100 ms"},
             {{"--begin", "5", "--bars", "2"}, "not for given points"},
             {{"--join", "fold"}, "--begin --end"}}) {
        words.insert(words.begin(), {"loop", "in.wav", "-o", "out.wav"});
        const ProcessResult result = run(words);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr(cause));
    }
    EXPECT_FALSE(exists(folder / "out.wav"));
}

TEST_F(LoopCommand, RefusesFloatsThatAreNoAudio) {
    folder.write("in.wav", encode(scaled(tune.loop(), 1e30F), Codec::wavFloat));
    const ProcessResult result = run({"loop", "in.wav", "-o", "out.wav"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("absurdly large"));
}

TEST_F(LoopCommand, SaysSoIfNothingLoops) {
    folder.write("quiet.wav", encode(silence(50'000), Codec::wav16));
    const ProcessResult result = run({"loop", "quiet.wav", "-o", "out.wav"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr("nothing that loops well"));
    folder.write("short.wav", encode(tune.loop(), Codec::wav16));
    EXPECT_THAT(
        run({"loop", "short.wav", "--tempo", "131", "--bars", "80", "-o", "out.wav"}).errors,
        HasSubstr("and the audio only"));
    EXPECT_FALSE(exists(folder / "out.wav"));
}

TEST_F(LoopCommand, DoesAPackAndNeverReplacesAnInput) {
    const std::string bytes = encode(tune.bounce(), Codec::wav16);
    folder.write("pack/a.wav", bytes);
    folder.write("pack/more/a.wav", bytes);
    folder.write("pack/broken.wav", "RIFF");
    EXPECT_EQ(run({"loop", "pack", "-o", "looped", "--type", "ogg"}).status, 2);
    EXPECT_THAT(filesIn("looped"), ElementsAre("a.ogg", "more"));
    EXPECT_THAT(readFile(folder / "looped/more/a.ogg"),
                testing::AllOf(HasSubstr("LOOPSTART=0"), HasSubstr("BPM=131")));

    EXPECT_EQ(run({"loop", "pack/a.wav", "-o", "pack/a.wav"}).status, 2);
    EXPECT_EQ(run({"loop", "pack/a.wav", "-o", "pack"}).status, 0);
    EXPECT_EQ(readFile(folder / "pack/a.wav"), bytes);
    EXPECT_TRUE(exists(folder / "pack/a (2).wav"));
}

TEST_F(LoopCommand, GivesCheckItsCureForAFile) {
    folder.write("in.wav", encode(cycled(tune.loop(), 0, tune.frames() + 47'000), Codec::wav16));
    const auto finding =
        nlohmann::json::parse(run({"check", "in.wav", "--json"}).output).at("ranked").at(0);
    EXPECT_THAT(finding.at("cure").get<std::string>(),
                HasSubstr(fmt::format("up to frame {}", tune.frames())));
    EXPECT_EQ(run({"hear", "in.wav", finding.at("id"), "-o", "heard.wav"}).status, 0);
    EXPECT_THAT(cuesOf("heard.wav"), testing::SizeIs(2));
}

} // namespace
} // namespace segue::test
