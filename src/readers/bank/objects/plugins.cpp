// Effects, source plug-ins and audio devices.

#include "score/plugins.hpp"
#include "readers/bank/objects/object_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace segue::bank {
namespace {

/// A bank packs the plug-in's number, its company and its kind into one field.
const StockPlugin& unpackPlugin(std::uint32_t plugin) {
    return stockPlugin((plugin & 0xFFF0U) == 0 ? plugin >> 16 : 0);
}

/// Reads a parameter block into the names that a project uses.
class ParameterBlock {
public:
    ParameterBlock(FieldReader& in, Effect& effect) : in_(in), effect_(effect) {}

    void set(const std::string& name, double value) {
        effect_.parameters[name].slider.value = value;
    }
    void reals(std::initializer_list<std::string> names) {
        for (const std::string& name : names) {
            set(name, in_.f32());
        }
    }
    void flag(const std::string& name) { set(name, in_.flag() ? 1 : 0); }
    void choice(const std::string& name) { set(name, in_.u32()); }
    /// The LFE channel is dropped from a stereo mix.
    void skipProcessLfe() { in_.skip(1); }

private:
    FieldReader& in_;
    Effect& effect_;
};

std::string ofBand(std::string_view stem, unsigned band) {
    return fmt::format("{}Band{}", stem, band + 1);
}

void readThreeBandEq(ParameterBlock& block) {
    block.set("NumBands", 3);
    for (unsigned band = 0; band < 3; ++band) {
        block.choice(ofBand("FilterType", band));
        block.reals({ofBand("Gain", band), ofBand("Frequency", band), ofBand("QFactor", band)});
        block.flag(ofBand("OnOff", band));
    }
    block.reals({"OutputLevel"});
    block.skipProcessLfe();
}

void readEightBandEq(FieldReader& in, ParameterBlock& block, BankObject& object) {
    constexpr unsigned mostBands = 8;
    block.reals({"OutputLevel"});
    block.skipProcessLfe();
    in.skip(5); // The side-chain.
    const unsigned bands = in.choice(in.u8(), mostBands, "number of bands");
    const std::uint32_t enabled = in.u32();
    block.set("NumBands", bands);
    if ((in.u32() & enabled) != 0) {
        object.unrendered.emplace("the dynamics of a Parametric EQ band");
    }
    for (unsigned band = 0; band < bands; ++band) {
        const unsigned type = in.u8();
        block.set(ofBand("RolloffRate", band), in.u8());
        block.set(ofBand("FilterType", band), type);
        block.set(ofBand("OnOff", band), bitOf(enabled, band) ? 1 : 0);
        block.reals({ofBand("Frequency", band), ofBand("Gain", band), ofBand("QFactor", band)});
    }
    in.skip(in.remaining()); // The bands' dynamics.
}

void readStereoDelay(ParameterBlock& block) {
    for (const std::string side : {"Left", "Right"}) {
        block.choice(side + "InputType");
        block.reals({side + "DelayTime", side + "Feedback", side + "Crossfeed"});
    }
    block.choice("FilterType");
    block.reals({"FilterGain", "FilterFrequency", "FilterQFactor", "DryLevel", "WetLevel",
                 "FrontRearBalance"});
    block.flag("EnableFeedback");
    block.flag("EnableCrossFeed");
}

void readRoomVerb(FieldReader& in, ParameterBlock& block) {
    block.reals({"DecayTime", "HFDamping"});
    in.skip(4); // The diffusion.
    block.reals({"StereoWidth"});
    in.skip(36); // Three tone filters.
    block.reals({"FrontLevel"});
    in.skip(12); // The levels of the other speakers.
    block.reals({"DryLevel", "ERLevel", "ReverbLevel"});
    block.flag("EnableEarlyReflections");
    in.skip(4); // Their pattern.
    block.reals({"PreDelay"});
}

/// It has grown by a byte at a time.
ShortId readMeter(FieldReader& in, ParameterBlock& block) {
    const std::size_t size = in.remaining();
    block.reals({"AttackTime", "ReleaseTime", "Min", "Max", "Hold"});
    block.set("InfiniteHold", size >= 28 && in.flag() ? 1 : 0);
    block.set("MeterMode", size >= 26 ? in.u8() : 0);
    in.skip(size >= 27 ? 1 : 0); // The scope.
    block.flag("ApplyDownstreamVolume");
    return in.u32();
}

/// The block's size tells its layout, since plug-ins change apart from the bank's version.
bool isKnownLayout(EffectType type, std::size_t size, int version) {
    switch (type) {
    case EffectType::gain:
        return size == 8;
    case EffectType::peakLimiter:
    case EffectType::compressor:
    case EffectType::expander:
        return size == 22;
    case EffectType::parametricEq:
        return version >= 170 ? size >= 19 : size == 56;
    case EffectType::delay:
        return size == 18;
    case EffectType::stereoDelay:
        return size == 62;
    case EffectType::meter:
        return size >= 25 && size <= 28;
    case EffectType::matrixReverb:
        return size >= 29;
    case EffectType::roomVerb:
        return size == 186;
    case EffectType::other:
        break;
    }
    return false;
}

void readParameters(FieldReader& in, Effect& effect, BankObject& object) {
    ParameterBlock block(in, effect);
    switch (effect.type) {
    case EffectType::gain:
        block.reals({"FullBandGain", "LFEGain"});
        break;
    case EffectType::peakLimiter:
    case EffectType::compressor:
    case EffectType::expander:
        block.reals({"Threshold", "Ratio",
                     effect.type == EffectType::peakLimiter ? "LookAhead" : "AttackTime",
                     "ReleaseTime", "OutputGain"});
        block.skipProcessLfe();
        block.flag("ChannelLink");
        break;
    case EffectType::parametricEq:
        in.version >= 170 ? readEightBandEq(in, block, object) : readThreeBandEq(block);
        break;
    case EffectType::delay:
        block.reals({"DelayTime", "Feedback", "WetDryMix", "OutputLevel"});
        block.flag("FeedbackEnabled");
        break;
    case EffectType::stereoDelay:
        readStereoDelay(block);
        break;
    case EffectType::meter:
        effect.meterOutput = object.gameParameters.emplace_back(readMeter(in, block));
        break;
    case EffectType::matrixReverb:
        block.reals({"ReverbTime", "HFRatio"});
        in.skip(4); // The number of delays.
        block.reals({"DryLevel", "WetLevel", "PreDelay"});
        break;
    case EffectType::roomVerb:
        readRoomVerb(in, block);
        break;
    case EffectType::other:
        break;
    }
}

/// RTPCs and states know a parameter by a number that each plug-in chooses for itself, and that
/// is not its place in the block. Empty where that number is not known.
std::string movedParameter(EffectType type, unsigned number, int version) {
    constexpr std::array<std::string_view, 5> inBand{"FilterType", "Gain", "Frequency", "QFactor",
                                                     "OnOff"};
    if (type == EffectType::parametricEq && version < 170 && number <= 15) {
        return number == 15 ? "OutputLevel" : ofBand(inBand.at(number % 5), number / 5);
    }
    if (type == EffectType::gain && number <= 1) {
        return number == 0 ? "FullBandGain" : "LFEGain";
    }
    return "";
}

/// The same for Synth One.
std::string_view movedSourceParameter(unsigned number) {
    return number == 4 ? "OutputLevel" : "";
}

ToneGenerator readTone(FieldReader& in, BankObject& object) {
    ToneGenerator tone;
    tone.gain = {in.f32()};
    tone.startHertz = in.f32();
    tone.stopHertz = in.f32();
    double randomHertz = std::abs(in.f32()) + std::abs(in.f32());
    const bool sweeps = in.flag();
    if (const bool logarithmic = in.u32() != 0; sweeps) {
        tone.sweep = logarithmic ? ToneGenerator::Sweep::logarithmic : ToneGenerator::Sweep::linear;
    }
    randomHertz += std::abs(in.f32()) + std::abs(in.f32());
    if (randomHertz > 0) {
        object.unrendered.emplace("the random frequency of a Tone Generator");
    }
    tone.wave = in.choice(in.u32(), ToneGenerator::Wave::pinkNoise, "waveform");
    const bool hasEnvelope = in.u32() != 0;
    tone.sustain = fromSeconds(in.f32());
    if (hasEnvelope) {
        tone.attack = fromSeconds(in.f32());
        tone.decay = fromSeconds(in.f32());
        tone.sustain = fromSeconds(in.f32());
        tone.sustainLevel = {in.f32()};
        tone.release = fromSeconds(in.f32());
    }
    return tone;
}

SynthGenerator readSynth(FieldReader& in) {
    SynthGenerator synth;
    synth.followsNote = in.flag();
    synth.hertz = in.f32();
    synth.isRing = in.flag();
    synth.level = {in.f32()};
    synth.isNoiseDark = isDarkNoiseShape(in.u8());
    synth.noiseLevel = {in.f32()};
    synth.modulationPercent = in.f32();
    in.skip(1); // Whether it oversamples.
    for (SynthGenerator::Oscillator& oscillator : synth.oscillators) {
        oscillator = {in.choice(in.u8(), ToneGenerator::Wave::saw, "waveform"),
                      in.flag(),
                      static_cast<double>(static_cast<std::int32_t>(in.u32())),
                      {in.f32()},
                      in.f32()};
    }
    return synth;
}

void readGenerator(SourceType type, FieldReader& in, BankObject& object) {
    if (type == SourceType::silent) {
        object.content = Generator{
            SilenceGenerator{fromSeconds(in.f32()), fromSeconds(in.f32()), fromSeconds(in.f32())}};
    } else if (type == SourceType::tone) {
        object.content = Generator{readTone(in, object)};
    } else if (type == SourceType::sine && in.remaining() >= 12) {
        const double hertz = in.f32();
        const Decibels gain{in.f32()};
        object.content = Generator{sineTone(hertz, gain, fromSeconds(in.f32()))};
    } else if (type == SourceType::synthOne && in.remaining() == 48) {
        object.content = Generator{readSynth(in)};
    }
}

void skipInitialValues(ObjectReader& in) {
    for (std::size_t left = in.checkCount(in.u16(), 5); left > 0; --left) {
        static_cast<void>(in.version <= 113 ? in.u8() : in.variable());
        in.skip(in.version <= 126 ? 4 : 5);
    }
}

} // namespace

std::string pluginName(std::uint32_t plugin) {
    const std::string_view name = unpackPlugin(plugin).name;
    return !name.empty()
               ? std::string(name)
               : fmt::format("plug-in {} of company {}", plugin >> 16, plugin >> 4 & 0xFFFU);
}

void readPlugin(ObjectReader& in) {
    constexpr unsigned effectKind = 3;
    const std::uint32_t plugin = in.u32();
    FieldReader block(in.part(in.u32()), {.version = in.version});
    Effect effect{.identity = in.identity(), .plugin = pluginName(plugin)};
    const bool isEffect = (plugin & 0xFU) == effectKind;
    if (isEffect) {
        const EffectType type = unpackPlugin(plugin).effect;
        effect.type = isKnownLayout(type, block.remaining(), in.version) ? type : EffectType::other;
        readParameters(block, effect, in.object);
    } else {
        readGenerator(unpackPlugin(plugin).source, block, in.object);
    }
    in.skip(std::uint64_t{in.u8()} * 5); // Its own media, such as an impulse response.

    const bool isRendered =
        effect.type != EffectType::other || std::holds_alternative<Generator>(in.object.content);
    const SettingFinder find = [&](unsigned number) -> Setting* {
        if (const std::string name = movedParameter(effect.type, number, in.version);
            !name.empty()) {
            return &effect.parameters[name];
        }
        auto* generator = std::get_if<Generator>(&in.object.content);
        const auto property =
            propertyMovedBy(unpackPlugin(plugin).source, movedSourceParameter(number));
        if (generator != nullptr && property) {
            return &generator->moves[*property];
        }
        if (isRendered) {
            in.object.unrendered.emplace(
                fmt::format("an RTPC or a state on parameter {} of {}", number, effect.plugin));
        }
        return nullptr;
    };
    readRtpcs(in, find);
    if (in.version > 122) {
        readStates(in, find);
    }
    skipInitialValues(in);
    if (isEffect) {
        in.object.content = std::move(effect);
    }
}

void readAudioDevice(ObjectReader& in) {
    readPlugin(in);
    Settings bypasses;
    if (in.version > 136 && !readEffectSlots(in, bypasses).empty()) {
        in.object.unrendered.emplace("the effects of the audio device");
    }
}

} // namespace segue::bank
