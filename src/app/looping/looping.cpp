#include "app/looping/looping.hpp"

#include "app/looping/baked_file.hpp"
#include "app/outputs/file_namer.hpp"
#include "app/outputs/named_output.hpp"
#include "app/outputs/own_files.hpp"
#include "app/script/command_line.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "media/open_media.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

namespace fs = std::filesystem;

struct LoopInput {
    fs::path file;
    /// Below the folder that was named, so that a pack keeps its layout.
    fs::path folder;
};

std::vector<LoopInput> audioFilesIn(const LoopRequest& request) {
    std::vector<LoopInput> inputs;
    for (const fs::path& path : request.inputs) {
        std::error_code error;
        if (!fs::is_directory(path, error)) {
            inputs.push_back({path});
            continue;
        }
        std::set<fs::path> files;
        for (fs::recursive_directory_iterator at(path, error), end; at != end;
             at.increment(error)) {
            if (toUtf8(at->path().filename()).starts_with('.') ||
                (!request.output.empty() && realPathOf(at->path()) == realPathOf(request.output))) {
                at.disable_recursion_pending();
            } else if (hasAudioExtension(at->path()) && !at->is_directory()) {
                files.insert(at->path());
            }
        }
        if (files.empty() || error) {
            throw Error(
                {.kind = DiagnosticKind::noSource,
                 .message = error ? "cannot be read: " + error.message() : "has no audio file",
                 .file = toUtf8(path)});
        }
        for (const fs::path& file : files) {
            inputs.push_back({file, file.parent_path().lexically_relative(path)});
        }
    }
    return inputs;
}

class LoopMaker {
public:
    explicit LoopMaker(const LoopRequest& request)
        : request_(request), inputs_(audioFilesIn(request)) {
        std::error_code error;
        toFolder_ = fs::is_directory(request.output, error) || !hasAudioExtension(request.output);
        if (!toFolder_ && inputs_.size() > 1) {
            throw severalToOneFile(request.output);
        }
    }

    std::vector<LoopResult> run(const Progress& progress) {
        std::vector<LoopResult> results;
        for (const LoopInput& input : inputs_) {
            if (progress && !progress(static_cast<double>(results.size()) /
                                      static_cast<double>(inputs_.size()))) {
                throw cancelled();
            }
            LoopResult& result = results.emplace_back(LoopResult{input.file});
            try {
                make(input, result);
            } catch (const Error& error) {
                std::string& file = result.diagnostics.emplace_back(error.diagnostic).file;
                file = file.empty() ? toUtf8(input.file) : file;
            }
        }
        return results;
    }

private:
    void make(const LoopInput& input, LoopResult& result) {
        const Source source(input.file, {.jobs = request_.jobs});
        const LoadedAudio recording = loadAudio(source);
        result.rate = recording.rate();
        result.loops =
            request_.points
                ? std::vector{loopAt(*request_.points, recording.end() - FramePos{}, result.rate)}
                : loopsOf(recording, request_.hints, request_.jobs);
        if (result.loops.empty()) {
            throw Error({.kind = DiagnosticKind::noLoop,
                         .message = "has nothing that loops well",
                         .file = toUtf8(input.file),
                         .cure = "if it is music, give its tempo and its bars",
                         .options = {"tempo", "bars"}});
        }
        if (!request_.output.empty()) {
            const fs::path output = outputFor(source, input, result.diagnostics);
            std::error_code ignored;
            fs::create_directories(output.parent_path(), ignored);
            const BakedLoop baked = bake(recording, result.loops.front());
            writeBaked(baked, result.rate, result.loops.front().tempo, output, request_.format);
            if (baked.gain.value < -0.05) {
                result.diagnostics.push_back(
                    {.severity = Severity::note,
                     .kind = DiagnosticKind::clipping,
                     .message = fmt::format("is turned down by {:.1f} dB, so that it does not clip",
                                            -baked.gain.value),
                     .file = toUtf8(output)});
            }
            noteOwnFile(output);
            result.written = output;
        }
    }

    fs::path outputFor(const Source& source, const LoopInput& input,
                       std::vector<Diagnostic>& diagnostics) {
        const auto isInput = [&](const fs::path& path) {
            std::error_code error;
            return fs::exists(path, error) &&
                   std::ranges::any_of(inputs_, [&](const LoopInput& each) {
                       return fs::equivalent(each.file, path, error);
                   });
        };
        if (!toFolder_) {
            source.refuseAsOutput(request_.output);
            requireRoomFor(OutputKind::audio, request_.output);
            return request_.output;
        }
        FileNamer namer(source, (request_.output / input.folder).lexically_normal());
        for (;;) {
            fs::path output =
                namer.name(toUtf8(input.file.stem()), request_.extension, diagnostics);
            if (!isInput(output) && named_.insert(foldName(toUtf8(output))).second) {
                return output;
            }
        }
    }

    const LoopRequest& request_;
    std::vector<LoopInput> inputs_;
    bool toFolder_ = false;
    std::set<std::string> named_;
};

std::vector<std::string> pointsArguments(const LoopPoints& points) {
    std::vector<std::string> words;
    const auto add = [&](const char* flag, const auto& value) {
        words.insert(words.end(), {flag, fmt::format("{}", value)});
    };
    add("--begin", points.begin.index);
    if (points.end) {
        add("--end", points.end->index);
    }
    if (!points.introFrom && points.begin.index > 0) {
        words.emplace_back("--no-intro");
    } else if (points.introFrom > FramePos{}) {
        add("--intro-from", points.introFrom.value_or(FramePos{}).index);
    }
    if (points.join != Loop::Join::cut) {
        add("--join", wordFor(points.join, loopJoinWords));
    }
    if (points.joinLength) {
        add("--join-length", fmt::format("{}ms", points.joinLength->count));
    }
    if (points.tempo) {
        add("--tempo", points.tempo->bpm);
        if (points.tempo->beatsPerBar != Tempo{}.beatsPerBar) {
            add("--beats-per-bar", points.tempo->beatsPerBar);
        }
    }
    return words;
}

} // namespace

std::vector<LoopResult> makeLoops(const LoopRequest& request, const Progress& progress) {
    return LoopMaker(request).run(progress);
}

ExitStatus statusOf(std::span<const LoopResult> results) {
    ExitStatus status = ExitStatus::done;
    for (const LoopResult& result : results) {
        if (statusOf(result.diagnostics) != ExitStatus::done) {
            status = std::max(status, result.diagnostics.back().kind == DiagnosticKind::noLoop
                                          ? ExitStatus::somethingWrong
                                          : ExitStatus::failed);
        }
    }
    return status;
}

bool replacesForeignFile(const LoopRequest& request) {
    std::error_code error;
    // An input is refused, so there is nothing to ask.
    return fs::is_regular_file(request.output, error) && !isOwnFile(request.output) &&
           std::ranges::none_of(request.inputs, [&](const fs::path& input) {
               return fs::equivalent(input, request.output, error);
           });
}

std::string loopCommandLine(const LoopRequest& request) {
    const auto typed = [](const fs::path& path) {
        return toUtf8(path).starts_with('-') ? "./" + toUtf8(path) : toUtf8(path);
    };
    std::vector<std::string> words{"segue", "loop"};
    std::ranges::transform(request.inputs, std::back_inserter(words), typed);
    std::ranges::copy(pointsArguments(request.points.value_or(LoopPoints{})),
                      std::back_inserter(words));
    if (request.format != LoopRequest{}.format) {
        words.insert(words.end(),
                     {"--format", std::string(wordFor(request.format, sampleFormatWords))});
    }
    if (request.extension != LoopRequest{}.extension && !hasAudioExtension(request.output)) {
        words.insert(words.end(), {"--type", request.extension.substr(1)});
    }
    words.insert(words.end(), {"-o", typed(request.output)});
    return joinArguments(words);
}

std::shared_ptr<const Source> loopedCopy(const Source& file, const Loop& loop) {
    return bakedSource(loadAudio(file), loop);
}

std::string describeBars(const Loop& loop, SampleRate rate) {
    if (!loop.tempo) {
        return "no clear beat";
    }
    const Milliseconds length = toMilliseconds(loop.range.length(), rate);
    const double bars = std::round(100 * length.count / loop.tempo->bar().count) / 100;
    return fmt::format("{:g} {} at {:.5g} BPM", bars, bars == 1 ? "bar" : "bars", loop.tempo->bpm);
}

std::string describeMethod(const Loop& loop, SampleRate rate) {
    constexpr std::array methods{"its loop points", "the music repeats",
                                 "all that sounds", "its tail folded onto its start",
                                 "a crossfade",     "the points given"};
    std::string text = methods.at(static_cast<std::size_t>(loop.method));
    const auto time = [&](Frames length) { return toMilliseconds(length, rate); };
    if (loop.method == Loop::Method::crossfade) {
        text += fmt::format(" of {:.2f} s", time(loop.after).seconds());
    } else if (loop.method == Loop::Method::given && loop.join == Loop::Join::fold) {
        text += ", with what follows folded onto the start";
    } else if (loop.method != Loop::Method::repeat && (loop.before + loop.after).count > 0) {
        text += fmt::format(", with {:.0f} ms {} at the wrap", time(loop.before + loop.after).count,
                            loop.join == Loop::Join::blend ? "crossfaded" : "mended");
    }
    return loop.first < loop.range.begin
               ? text + ", after an intro of " + formatTime(time(loop.range.begin - loop.first))
               : text;
}

} // namespace segue
