#include "mixer_fixture.hpp"

#include <numeric>

namespace segue::test {
namespace {

class Reverbs : public MixerFixture {
protected:
    /// Of a click on the left, on frame 0.
    Samples responseOf(EffectType type, const std::map<std::string, double>& parameters,
                       int frames) {
        timeline = {};
        const std::size_t bus = addBus();
        timeline.busses[bus].effects = {effect(type, parameters)};
        play(audioOf(1, 48000, 2, [](int, int side) { return side == 0 ? 1 : 0; })).bus = bus;
        return render(0, frames);
    }

    static double energyDecibels(std::span<const float> stereo) {
        return 10 *
               std::log10(std::inner_product(stereo.begin(), stereo.end(), stereo.begin(), 0.0));
    }

    /// From the time that the energy still to come takes to fall from -5 to -35 dB.
    static double decaySeconds(const Samples& stereo) {
        const double whole = std::pow(10, energyDecibels(stereo) / 10);
        double left = whole;
        int samples = 0;
        for (const float sample : stereo) {
            left -= sample * sample;
            samples += left < whole * gainOf(-10) && left > whole * gainOf(-70) ? 1 : 0;
        }
        return samples / 48000.0;
    }

    static Samples differences(Samples stereo, float sign) {
        for (int pass = 0; pass < 16; ++pass) {
            for (std::size_t at = stereo.size(); at-- > 2;) {
                stereo[at] = (stereo[at] + sign * stereo[at - 2]) / 2;
            }
        }
        return stereo;
    }
};

TEST_F(Reverbs, DecayInTheirTimeAtTheirLevel) {
    for (const double seconds : {0.8, 3.0}) {
        const int frames = static_cast<int>(48000 * seconds);
        const Samples matrix = responseOf(
            EffectType::matrixReverb,
            {{"ReverbTime", seconds}, {"HFRatio", 1}, {"DryLevel", -200}, {"WetLevel", -12}},
            frames);
        EXPECT_NEAR(decaySeconds(matrix), seconds, seconds * 0.05);
        EXPECT_NEAR(energyDecibels(matrix), -12, 1);
        const Samples room = responseOf(EffectType::roomVerb,
                                        {{"DecayTime", seconds},
                                         {"HFDamping", 1},
                                         {"DryLevel", -200},
                                         {"ReverbLevel", -6},
                                         {"FrontLevel", -3},
                                         {"EnableEarlyReflections", 0}},
                                        frames);
        EXPECT_NEAR(decaySeconds(room), seconds, seconds * 0.05);
        EXPECT_NEAR(energyDecibels(room), -9, 1);
    }
}

TEST_F(Reverbs, DampingShortensOnlyTheTreble) {
    const Samples response = responseOf(
        EffectType::matrixReverb,
        {{"ReverbTime", 2}, {"HFRatio", 4}, {"DryLevel", -200}, {"WetLevel", 0}}, 96'000);
    EXPECT_NEAR(decaySeconds(differences(response, 1)), 2, 0.25);
    EXPECT_NEAR(decaySeconds(differences(response, -1)), 0.5, 0.1);
}

TEST_F(Reverbs, ReflectionsFollowThePreDelayAndTheDrySoundIsOnTime) {
    Samples response = responseOf(
        EffectType::roomVerb,
        {{"PreDelay", 50}, {"DryLevel", -6}, {"ERLevel", -10}, {"ReverbLevel", -200}}, 9600);
    EXPECT_NEAR(std::exchange(response[0], 0), gainOf(-6), 1e-6);
    EXPECT_EQ(std::ranges::find_if(response, [](float sample) { return sample != 0; }) -
                  response.begin(),
              2 * 2400);
    EXPECT_NEAR(energyDecibels(response), -10, 0.01);
}

TEST_F(Reverbs, AWindowIsItsSliceOfTheWhole) {
    timeline.busses[addBus()].effects = {
        effect(EffectType::roomVerb, {{"DecayTime", 0.5}, {"ReverbLevel", 0}})};
    play(loopingNoise(96'000)).bus = 0;
    const Samples whole = render(0, 100'000);
    const auto later = [&](int frame) { return whole[2 * (frame + 70'001)]; };
    EXPECT_LT(leftError(render(70'001, 100'000), 0, 29'999, later), 1e-4);
}

TEST_F(Reverbs, AStemHasNoSecondDryCopyFromASend) {
    timeline.busses[addBus()].effects = {effect(EffectType::roomVerb, {{"DryLevel", -96}})};
    play(steadyLevel(1000, 0.25)).sends = {{0}};
    EXPECT_EQ(render(0, 1000, {.busEffects = false}), Samples(2000, 0.25F));
}

} // namespace
} // namespace segue::test
