#include "app/rendering/render.hpp"

#include "app/outputs/file_namer.hpp"
#include "app/outputs/named_output.hpp"
#include "app/outputs/own_files.hpp"
#include "app/planning/voice_facts.hpp"
#include "app/rendering/reaper/reaper.hpp"
#include "app/rendering/stems.hpp"
#include "app/rendering/video.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "loops/bake.hpp"
#include "mixer/mixer.hpp"

#include <fmt/format.h>

#include <atomic>
#include <thread>

namespace segue {
namespace {

/// Counts frames from any thread, and reports them on the one that made it.
class FrameCounter {
public:
    FrameCounter(const Progress& progress, Frames total) : progress_(progress), total_(total) {
        add({});
    }

    void add(Frames length) {
        const std::int64_t done = done_ += length.count;
        if (progress_ && std::this_thread::get_id() == owner_ &&
            !progress_(static_cast<double>(done) / static_cast<double>(total_.count + 1))) {
            throw cancelled();
        }
    }

private:
    const Progress& progress_;
    Frames total_;
    std::atomic<std::int64_t> done_{0};
    std::thread::id owner_ = std::this_thread::get_id();
};

/// One file to write, and which voices go into it.
struct Part {
    std::filesystem::path path;
    MixOptions mix;
    std::map<Sidecar, std::filesystem::path> sidecars;
};

class PlanRenderer {
public:
    PlanRenderer(const Source& source, const Plan& plan, const RenderOptions& options,
                 FrameCounter& counter)
        : source_(source), plan_(plan), options_(options), counter_(counter) {}

    /// Measures the whole mix, so that stems keep their balance. False if it has no loudness.
    bool normalize(Decibels target) {
        MixMeter meter(plan_.timeline.rate);
        stream({.jobs = options_.jobs, .busEffects = options_.stems == Stems::none},
               Mixer::Order::inOrder,
               [&](FramePos, std::span<const float> stereo) { meter.add(stereo); });
        const auto measured = meter.result().integrated;
        gain_ = measured ? toGain({target.value - measured->value}) : 1;
        return measured.has_value();
    }

    RenderedFile write(const Part& part) {
        RenderedFile file{specFor(part.path)};
        const auto writer = createAudioWriter(withSurroundings(file.spec, part));
        std::optional<MixMeter> meter;
        if (options_.measureLoudness || options_.normalizeTo) {
            meter.emplace(file.spec.rate);
        }
        const bool anyOrder = writer->acceptsAnyOrder() && !meter;
        stream(part.mix, anyOrder ? Mixer::Order::any : Mixer::Order::inOrder,
               [&](FramePos at, std::span<const float> stereo) {
                   writer->write(inFile(at), stereo);
                   if (meter) {
                       meter->add(stereo);
                   }
               });
        // The sidecars are whole before anything is replaced, so a full disk loses nothing.
        std::vector<std::unique_ptr<OutputFile>> sidecars;
        for (const auto& [kind, path] : part.sidecars) {
            const auto text = formatSidecar(kind, file.spec);
            file.sidecars.push_back(path);
            sidecars.push_back(std::make_unique<OutputFile>(file.sidecars.back()));
            sidecars.back()->write(0, std::as_bytes(std::span(text)));
        }
        file.clipping = writer->finish();
        noteOwnFile(part.path);
        for (std::size_t index = 0; index < sidecars.size(); ++index) {
            sidecars[index]->commit();
            noteOwnFile(file.sidecars[index], part.path);
        }
        file.loudness = meter ? std::optional(meter->result()) : std::nullopt;
        return file;
    }

private:
    FramePos inFile(FramePos at) const { return FramePos{} + (at - plan_.range.begin); }

    OutputSpec specFor(const std::filesystem::path& path) const {
        OutputSpec spec{path, plan_.timeline.rate, options_.format, plan_.range.length()};
        for (const Marker& marker : plan_.markers()) {
            if (std::string text = options_.labelFor(marker); !text.empty()) {
                spec.labels.push_back({inFile(marker.at), std::move(text)});
            }
        }
        if (plan_.loop) {
            spec.loop = {inFile(plan_.loop->begin), inFile(plan_.loop->end)};
            spec.tempo = tempoOf(source_.score(), plan_);
        }
        if (options_.timestamp) {
            spec.timestamp = options_.timestamp->time(plan_.framesPerSecond);
        }
        return spec;
    }

    OutputSpec withSurroundings(OutputSpec spec, const Part& part) const {
        if (!plan_.loop) {
            return spec;
        }
        const FrameRange loop = *plan_.loop;
        const Frames length = std::min(codecSurroundings, loop.length());
        const std::vector<float> opening = crossfadedOpening(part.mix);
        const auto mixed = [&](FramePos from) {
            std::vector<float> stereo(2 * length.count);
            Mixer(plan_.timeline, source_.media(), part.mix).render(from, stereo);
            overlay(opening, from, stereo);
            for (float& sample : stereo) {
                sample *= static_cast<float>(gain_);
            }
            return stereo;
        };
        spec.after = mixed(loop.begin);
        if (loop.begin == plan_.range.begin) {
            spec.before = mixed(loop.end - length);
        }
        return spec;
    }

    /// The start of a loop of a given length, with what follows its end fading out over it.
    std::vector<float> crossfadedOpening(const MixOptions& mix) const {
        std::vector<float> opening(2 * plan_.wrapCrossfade.count);
        if (!opening.empty()) {
            std::vector<float> overrun(opening.size());
            Mixer(plan_.timeline, source_.media(), mix).render(plan_.range.begin, opening);
            Mixer(plan_.timeline, source_.media(), mix).render(plan_.range.end, overrun);
            blendFrom(overrun, opening);
        }
        return opening;
    }

    void overlay(std::span<const float> opening, FramePos at, std::span<float> stereo) const {
        const auto rest =
            opening.subspan(std::min<std::size_t>(2 * inFile(at).index, opening.size()));
        std::ranges::copy(rest.first(std::min(rest.size(), stereo.size())), stereo.begin());
    }

    /// The mixer's blocks, with the fade and the gain that belong to the file and not to the Score.
    void stream(MixOptions mix, Mixer::Order order, const Mixer::Sink& sink) {
        const auto& fade = plan_.fadeOut;
        const std::vector<float> opening = crossfadedOpening(mix);
        Mixer(plan_.timeline, source_.media(), std::move(mix))
            .stream(plan_.range, order, [&](FramePos at, std::span<const float> stereo) {
                const Frames length{static_cast<std::int64_t>(stereo.size() / 2)};
                if (gain_ == 1 && at >= plan_.range.begin + plan_.wrapCrossfade &&
                    (!fade || at + length <= fade->range.begin)) {
                    sink(at, stereo);
                } else {
                    std::vector<float> scaled(stereo.begin(), stereo.end());
                    overlay(opening, at, scaled);
                    for (std::int64_t i = 0; i < length.count; ++i) {
                        const auto gain =
                            static_cast<float>(gain_ * (fade ? fade->gainAt(at + Frames{i}) : 1));
                        scaled[2 * i] *= gain;
                        scaled[2 * i + 1] *= gain;
                    }
                    sink(at, scaled);
                }
                counter_.add(length);
            });
    }

    const Source& source_;
    const Plan& plan_;
    const RenderOptions& options_;
    FrameCounter& counter_;
    double gain_ = 1;
};

std::vector<Part> partsOf(const Source& source, const Plan& plan, const RenderOptions& options,
                          std::vector<Diagnostic>& diagnostics) {
    if (options.stems == Stems::none) {
        source.refuseAsOutput(options.output);
        requireRoomFor(OutputKind::audio, options.output);
        return {{options.output, {.jobs = options.jobs}}};
    }
    std::vector<Part> parts;
    FileNamer namer(source, options.output);
    for (std::filesystem::path name : options.besideStems) {
        namer.reserve(name.replace_extension(options.extension));
    }
    std::vector<Stem> stems = divideIntoStems(source.score(), plan, options.stems, options.groups);
    for (const StemGroup& group : options.groups) {
        if (std::ranges::count(stems, group.name, &Stem::name) == 0) {
            diagnostics.push_back(
                {.severity = Severity::warning,
                 .kind = DiagnosticKind::optionUnused,
                 .message = fmt::format("nothing that sounds fits the group {}", group.name),
                 .cure = "`segue plan --voices` shows the names"});
        }
    }
    for (Stem& stem : stems) {
        auto heard = [voices = std::move(stem.voices)](std::size_t voice) { return voices[voice]; };
        parts.push_back({namer.name(stem.name, options.extension, diagnostics),
                         {.jobs = options.jobs, .voices = std::move(heard), .busEffects = false}});
    }
    return parts;
}

/// Those that were asked for, and those of an earlier render, which would otherwise go stale.
void addSidecars(Part& part, const RenderOptions& options, std::vector<Diagnostic>& diagnostics) {
    for (const Sidecar kind : {Sidecar::audacity, Sidecar::reaper}) {
        if (std::ranges::count(options.sidecars, kind) > 0) {
            part.sidecars[kind] =
                nameSidecar(kind, part.path, options.sidecarsKeepExtension, diagnostics);
        } else if (const auto earlier = earlierSidecar(kind, part.path)) {
            part.sidecars[kind] = *earlier;
        }
    }
    for (const auto& [kind, path] : part.sidecars) {
        refuseToReplace(path);
    }
}

Diagnostic clippingWarning(const RenderedFile& file) {
    constexpr std::size_t mostPlaces = 5;
    const Clipping& clipping = file.clipping;
    std::vector<std::string> times;
    for (std::size_t i = 0; i < std::min(clipping.places.size(), mostPlaces); ++i) {
        times.push_back(formatTime(toMilliseconds(clipping.places[i].begin, file.spec.rate)));
    }
    const std::size_t more = clipping.places.size() - times.size();
    return {.severity = Severity::warning,
            .kind = DiagnosticKind::clipping,
            .message = fmt::format("clipped {} sample{} by up to {:.1f} dB, at {}{}",
                                   clipping.samples, clipping.samples == 1 ? "" : "s",
                                   toDecibels(clipping.peak).value, fmt::join(times, ", "),
                                   more > 0 ? fmt::format(" and {} more places", more) : ""),
            .file = toUtf8(file.spec.path),
            .cure = "lower the mix, or keep the peaks in a WAV of floats",
            .options = {"format f32"}};
}

/// The store is shared, so only damage in the files that this plan plays counts.
std::vector<Diagnostic> damageIn(const Plan& plan, MediaStore& media) {
    std::set<const MediaSource*> played;
    for (const Voice& voice : plan.timeline.voices) {
        if (plan.hears(voice.span) && played.insert(voice.media).second) {
            media.noteIfChanged(*voice.media);
        }
    }
    auto problems = media.lateProblems();
    std::erase_if(problems, [&](const Diagnostic& problem) {
        return std::ranges::none_of(plan.timeline.voices, [&](const Voice& voice) {
            const auto* file = std::get_if<MediaFile>(&voice.media->content);
            return file != nullptr && plan.hears(voice.span) &&
                   equalsIgnoringCase(file->path, problem.file);
        });
    });
    return problems;
}

RenderResult writeReaperProject(const Source& source, const Plan& plan,
                                const RenderOptions& options) {
    if (options.normalizeTo || options.measureLoudness || !options.sidecars.empty()) {
        throw Error(
            {.kind = DiagnosticKind::usage,
             .message = "holds the original clips, so it has no loudness and no marker file",
             .file = toUtf8(options.output),
             .cure = "render audio for those"});
    }
    requireRoomFor(OutputKind::reaperProject, options.output);
    std::error_code ignored;
    std::filesystem::create_directories(options.output.parent_path(), ignored);
    ReaperProject project(plan.timeline.rate);
    project.append(source, plan);
    RenderResult result{
        {{{options.output, plan.timeline.rate, options.format, plan.range.length()}}},
        plan.diagnostics};
    for (const Marker& marker : plan.markers()) {
        result.files.front().spec.labels.push_back(
            {FramePos{} + (marker.at - plan.range.begin), marker.label()});
    }
    std::ranges::copy(project.write(options.output), std::back_inserter(result.diagnostics));
    options.onWritten(result.files.front());
    return result;
}

RenderResult renderAudio(const Source& source, const Plan& plan, const RenderOptions& options,
                         const Progress& progress) {
    // Much below it, the measure's filters lie past half the rate and give nonsense.
    constexpr SampleRate lowestForLoudness{8000};
    if ((options.measureLoudness || options.normalizeTo) &&
        plan.timeline.rate < lowestForLoudness) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = fmt::format("loudness cannot be measured below {} Hz",
                                            lowestForLoudness.hertz),
                     .cure = "choose a higher rate",
                     .options = {"rate"}});
    }
    RenderResult result{.diagnostics = plan.diagnostics};
    std::vector<Part> parts = partsOf(source, plan, options, result.diagnostics);
    for (Part& part : parts) {
        addSidecars(part, options, result.diagnostics);
    }
    if (options.timestamp && !parts.empty() && extensionOf(parts.front().path) != ".wav") {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = "cannot carry a time stamp",
                     .file = toUtf8(parts.front().path),
                     .cure = "write a WAV"});
    }
    const auto passes = static_cast<std::int64_t>(parts.size()) + (options.normalizeTo ? 1 : 0);
    FrameCounter counter(progress, plan.range.length() * passes);
    PlanRenderer renderer(source, plan, options, counter);
    if (options.normalizeTo && !renderer.normalize(*options.normalizeTo)) {
        result.diagnostics.push_back(
            {.severity = Severity::warning,
             .kind = DiagnosticKind::notNormalized,
             .message =
                 "is shorter than 400 ms or quieter than -70 LUFS, so its level is unchanged",
             .object = plan.target.identity.label()});
    }
    for (const Part& part : parts) {
        // If this fails, so does the writer, which says why.
        std::error_code ignored;
        std::filesystem::create_directories(part.path.parent_path(), ignored);
        const RenderedFile& file = result.files.emplace_back(renderer.write(part));
        options.onWritten(file);
        if (file.clipping.samples > 0) {
            result.diagnostics.push_back(clippingWarning(file));
        }
    }
    std::ranges::copy(damageIn(plan, source.media()), std::back_inserter(result.diagnostics));
    if (progress) {
        progress(1);
    }
    return result;
}

} // namespace

RenderResult renderPlan(const Source& source, const Plan& plan, const RenderOptions& options,
                        const Progress& progress) {
    if (!options.video.empty()) {
        return renderUnderVideo(options, [&](const RenderOptions& audio) {
            return renderAudio(source, plan, audio, progress);
        });
    }
    if (options.stems != Stems::none && isReaperProject(toPath("stem" + options.extension))) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = "a REAPER project has a track for each stem already",
                     .cure = "ask for the project, or for stems as audio",
                     .options = {"type", "stems"}});
    }
    return isReaperProject(options.output) && options.stems == Stems::none
               ? writeReaperProject(source, plan, options)
               : renderAudio(source, plan, options, progress);
}

} // namespace segue
