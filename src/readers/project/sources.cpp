#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

#include <fmt/format.h>

namespace segue::project {
namespace {

std::string_view languageOf(pugi::xml_node source) {
    const auto language = textOf(source.child("Language"));
    return language.empty() ? "SFX" : language;
}

std::string originalPath(std::string_view relative, std::string_view language,
                         const ProjectFile& project) {
    std::string path;
    path.reserve(project.originalsFolder.size() + language.size() + relative.size() + 10);
    path.append(project.originalsFolder).append(language == "SFX" ? "/" : "/Voices/");
    path.append(language).append("/").append(relative);
    std::replace(path.end() - std::ssize(relative), path.end(), '\\', '/');
    return path;
}

SourceEdits readEdits(const Fields& source) {
    const auto position = [&](std::string_view name) {
        const auto time = source.seconds(name, -1);
        return time.count <= 0 ? std::nullopt : std::optional(time);
    };
    const auto fade = [&](Milliseconds length, std::string_view shape, CurveShape fallback) {
        return FadeShape{std::max(length, {}), readFadeShape(source, shape, fallback)};
    };
    SourceEdits edits{
        .trimBegin = position("TrimBegin"),
        .trimEnd = position("TrimEnd"),
        .fadeIn = fade(source.seconds("FadeInDuration"), "FadeInShape", CurveShape::sine),
        .fadeOut =
            fade(source.seconds("FadeOutDuration"), "FadeOutShape", CurveShape::reciprocalSine),
        .loopCrossfade =
            fade({source.number("CrossfadeDuration")}, "CrossfadeShape", CurveShape::sine)};
    if (source.flag("OverrideWavLoop")) {
        // With neither point set, the override still discards the file's own.
        edits.loopBegin = position("LoopBegin").value_or(edits.trimBegin.value_or(Milliseconds{}));
        if (const auto end = position("LoopEnd")) {
            edits.loopEnd = *end;
        }
    }
    return edits;
}

ToneGenerator readTone(const Fields& source) {
    using Tone = ToneGenerator;
    Tone tone{.wave = source.choice("WaveType", Tone::Wave::sine, Tone::Wave::pinkNoise),
              .startHertz = source.number("StartFreq", 1000),
              .stopHertz = source.number("StopFreq", 1000),
              .gain = {source.number("WaveGain", -12)},
              .sustain = source.seconds("FixDur", 1)};
    if (source.flag("SweepFreq")) {
        tone.sweep = source.flag("SweepFreqType") ? Tone::Sweep::logarithmic : Tone::Sweep::linear;
    }
    if (source.flag("DurMode")) {
        tone.attack = source.seconds("AttackTime");
        tone.decay = source.seconds("DecayTime");
        tone.sustain = source.seconds("SustainTime", 1);
        tone.release = source.seconds("ReleaseTime");
        tone.sustainLevel = {source.number("SustainLevel", -12)};
    }
    if (source.flag("StartFreqRandMin") || source.flag("StartFreqRandMax") ||
        source.flag("StopFreqRandMin") || source.flag("StopFreqRandMax")) {
        source.reading.leaveOut("the random frequency of a Tone Generator");
    }
    return tone;
}

SynthGenerator readSynth(const Fields& source) {
    using Wave = ToneGenerator::Wave;
    const auto oscillator = [&](const std::string& name) {
        return SynthGenerator::Oscillator{source.choice(name + "Waveform", Wave::sine, Wave::saw),
                                          source.flag(name + "Invert"),
                                          source.number(name + "Transpose"),
                                          {source.number(name + "Level", -6)},
                                          source.number(name + "Pwm", 50)};
    };
    return {.hertz = source.number("BaseFrequency", 1000),
            .followsNote = source.flag("FrequencyMode"),
            .isRing = source.flag("OperationMode"),
            .modulationPercent = source.number("FmAmount"),
            .level = {source.number("OutputLevel")},
            .noiseLevel = {source.number("NoiseLevel", -96)},
            .isNoiseDark = isDarkNoiseShape(source.integer("NoiseShape")),
            .oscillators = {oscillator("Osc1"), oscillator("Osc2")}};
}

AbsentMedia unrenderedSource(std::string_view what, const Reading& reading) {
    return {{.severity = Severity::warning,
             .kind = DiagnosticKind::notRendered,
             .message = fmt::format("not rendered: {}", what),
             .file = reading.unit.file,
             .object = reading.object->path()}};
}

void readGenerator(const Fields& source, MediaSource& media, Settings* owner) {
    const SourceType type = pluginOf(source.element).source;
    const auto name = attributeOf(source.element, "PluginName");
    if (type == SourceType::silent) {
        media.content = SilenceGenerator{source.seconds("Length", 1), source.seconds("LengthMin"),
                                         source.seconds("LengthMax")};
    } else if (type == SourceType::tone) {
        media.content = readTone(source);
    } else if (type == SourceType::sine) {
        media.content =
            sineTone(source.number("SineFrequency", 440), {source.number("SineGain", -12)},
                     source.seconds("SineDuration", 1));
    } else if (type == SourceType::synthOne) {
        media.content = readSynth(source);
    } else {
        media.content = unrenderedSource(
            name.empty() ? "an external source, which the game supplies" : name, source.reading);
        return;
    }
    for (const auto& [parameter, setting] : readMovingProperties(source)) {
        if (const auto property = propertyMovedBy(type, parameter); property && owner != nullptr) {
            addMoves((*owner)[*property], setting);
        } else {
            source.reading.leaveOut(fmt::format("an RTPC on {} of {}", parameter, name));
        }
    }
}

} // namespace

MediaIndex addOriginal(std::string_view relativePath, std::string_view language, Reading& reading) {
    reading.score.media.push_back(
        {.name = std::string(relativePath.substr(relativePath.find_last_of("\\/") + 1)),
         .content = MediaFile{originalPath(relativePath, language, reading.project)}});
    return reading.score.media.size() - 1;
}

MediaIndex readSource(const Fields& source, Settings* owner) {
    Reading& reading = source.reading;
    auto& media = reading.score.media;
    const auto audio = source.element.child("AudioFile");
    const auto file = audio ? audio : source.element.child("MidiFile");
    if (!file) {
        media.push_back(
            {.name = std::string(attributeOf(source.element, "Name")), .origin = source.origin()});
        readGenerator(source, media.back(), owner);
        return media.size() - 1;
    }
    const MediaIndex added = addOriginal(textOf(file), languageOf(source.element), reading);
    media[added].origin = source.origin();
    // Music ignores the edits of its sources.
    if (reading.object->kind == Kind::sound) {
        media[added].edits = readEdits(source);
    }
    if (source.flag("ChannelConfigOverride")) {
        reading.leaveOut("a source's channel configuration override");
    }
    return added;
}

pugi::xml_node activeSourceOf(const Fields& sound) {
    const ProjectFile& project = sound.reading.project;
    const auto sources = sound.children;
    if (!sources.first_child().next_sibling()) {
        return sources.first_child();
    }
    std::map<std::string_view, int> activeRanks;
    for (const auto active : sound.element.child("ActiveSourceList")) {
        const auto platform = attributeOf(active, "Platform");
        const bool shared = platform.empty() || platform == "Linked";
        int& rank = activeRanks[attributeOf(active, "ID")];
        rank = std::max(rank, platform == project.platform ? 2 : static_cast<int>(shared));
    }
    // A voice with no take in the chosen language falls back to the reference language.
    const auto rankOf = [&](pugi::xml_node source) {
        const auto language = languageOf(source);
        return std::tuple(language == project.language || language == "SFX",
                          language == project.referenceLanguage,
                          activeRanks[attributeOf(source, "ID")]);
    };
    auto best = sources.first_child();
    for (const auto source : sources) {
        best = rankOf(source) > rankOf(best) ? source : best;
    }
    return best;
}

} // namespace segue::project
