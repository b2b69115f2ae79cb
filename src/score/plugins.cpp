#include "score/plugins.hpp"

#include <algorithm>
#include <cassert>

namespace segue {
namespace {

const std::vector<StockPlugin>& stockPlugins() {
    using enum EffectType;
    constexpr bool exclusive = true;
    // clang-format off
    static const std::vector<StockPlugin> plugins{
        {},
        {100, "Wwise Sine", other, {}, SourceType::sine},
        {101, "Wwise Silence", other, {}, SourceType::silent},
        {102, "Wwise Tone Generator", other, {}, SourceType::tone},
        {105, "Wwise Parametric EQ", parametricEq,
         {{"OutputLevel"}, {"OnOff"}, {"FilterType", 6}, {"Frequency", 1000}, {"Gain"},
          {"QFactor", 1}, {"RolloffRate", 12}}},
        {106, "Wwise Delay", delay,
         {{"DelayTime", 0.5}, {"Feedback", 15}, {"FeedbackEnabled", 1, exclusive},
          {"WetDryMix", 25}, {"OutputLevel"}}},
        {108, "Wwise Compressor", compressor,
         {{"Threshold"}, {"Ratio", 1.5, exclusive}, {"AttackTime", 0.1}, {"ReleaseTime", 0.1},
          {"OutputGain"}, {"ChannelLink", 1}}},
        {109, "Wwise Expander", expander,
         {{"Threshold", -40}, {"Ratio", 3, exclusive}, {"AttackTime", 0.1}, {"ReleaseTime", 0.01},
          {"OutputGain"}, {"ChannelLink", 1}}},
        {110, "Wwise Peak Limiter", peakLimiter,
         {{"Threshold"}, {"Ratio", 10, exclusive}, {"LookAhead", 0.01},
          {"ReleaseTime", 0.1, exclusive}, {"OutputGain"}, {"ChannelLink", 1}}},
        {115, "Wwise Matrix Reverb", matrixReverb,
         {{"ReverbTime", 4, exclusive}, {"HFRatio", 2, exclusive}, {"PreDelay"}, {"DryLevel"},
          {"WetLevel", -35}}},
        {116, "SoundSeed Impact"},
        {118, "Wwise RoomVerb", roomVerb,
         {{"DecayTime", 1.2, exclusive}, {"HFDamping", 2.25, exclusive}, {"PreDelay", 25},
          {"StereoWidth", 180, exclusive}, {"EnableEarlyReflections", 1}, {"FrontLevel"},
          {"DryLevel"}, {"ERLevel", -20}, {"ReverbLevel", -20}}},
        {119, "SoundSeed Air Wind"},
        {120, "SoundSeed Air Woosh"},
        {125, "Wwise Flanger"},
        {126, "Wwise Guitar Distortion"},
        {127, "Wwise Convolution Reverb"},
        {129, "Wwise Meter", meter,
         {{"MeterMode"}, {"AttackTime"}, {"ReleaseTime", 0.1}, {"Hold"}, {"Min", -48}, {"Max"},
          {"InfiniteHold"}, {"ApplyDownstreamVolume"}}},
        {130, "Wwise Time Stretch"},
        {131, "Wwise Tremolo"},
        {132, "Wwise Recorder"},
        {135, "Wwise Stereo Delay", stereoDelay,
         {{"LeftInputType"}, {"LeftDelayTime", 0.1}, {"LeftFeedback", -12}, {"LeftCrossfeed", -12},
          {"RightInputType"}, {"RightDelayTime", 0.1}, {"RightFeedback", -12},
          {"RightCrossfeed", -12}, {"EnableFeedback", 0, exclusive},
          {"EnableCrossFeed", 0, exclusive}, {"FilterType", 0, exclusive},
          {"FilterFrequency", 1000, exclusive}, {"FilterGain"}, {"FilterQFactor", 1, exclusive},
          {"DryLevel"}, {"WetLevel"}, {"FrontRearBalance", -100}}},
        {136, "Wwise Pitch Shifter"},
        {138, "Wwise Harmonizer"},
        {139, "Wwise Gain", gain, {{"FullBandGain"}, {"LFEGain"}}},
        {148, "Wwise Synth One", other, {}, SourceType::synthOne},
        {171, "Wwise Reflect"},
        {183, "SoundSeed Grain"},
        {186, "Mastering Suite"},
        {190, "Wwise 3D Audio Bed Mixer"},
        {200, "Wwise Audio Input"},
    };
    // clang-format on
    return plugins;
}

} // namespace

const StockPlugin& stockPlugin(unsigned number) {
    const auto found = std::ranges::find(stockPlugins(), number, &StockPlugin::number);
    return found != stockPlugins().end() ? *found : stockPlugins().front();
}

double usualValueOf(EffectType effect, std::string_view parameter) {
    if (effect == EffectType::parametricEq) {
        parameter = parameter.substr(0, parameter.find("Band"));
    }
    const auto& known = std::ranges::find(stockPlugins(), effect, &StockPlugin::effect)->parameters;
    const auto found = std::ranges::find(known, parameter, &PluginParameter::name);
    assert(found != known.end());
    return found->usual;
}

ToneGenerator sineTone(double hertz, Decibels gain, Milliseconds length) {
    return {.startHertz = hertz, .stopHertz = hertz, .gain = gain, .sustain = length};
}

std::optional<Property> propertyMovedBy(SourceType source, std::string_view parameter) {
    if (source == SourceType::synthOne && parameter == "OutputLevel") {
        return Property::makeUpGain;
    }
    if (source == SourceType::synthOne && parameter == "Osc1Transpose") {
        return Property::pitch;
    }
    return std::nullopt;
}

void addMoves(Setting& setting, const Setting& more) {
    setting.rtpcs.insert(setting.rtpcs.end(), more.rtpcs.begin(), more.rtpcs.end());
    setting.states.insert(setting.states.end(), more.states.begin(), more.states.end());
}

} // namespace segue
