#include "app/looping/loop_editor.hpp"

#include "app/looping/baked_file.hpp"

#include <algorithm>

namespace segue {

LoopEditor::LoopEditor(std::shared_ptr<const Source> file)
    : file_(std::move(file)), recording_(std::make_shared<LoadedAudio>(loadAudio(*file_))) {}

SampleRate LoopEditor::rate() const {
    return recording_->rate();
}

Frames LoopEditor::length() const {
    return recording_->end() - FramePos{};
}

std::vector<float> LoopEditor::peaks(std::int64_t parts) const {
    std::vector<float> values;
    const std::int64_t frames = length().count;
    for (std::int64_t part = 0; part < parts; ++part) {
        float lowest = 0;
        float highest = 0;
        for (const float sample :
             recording_->mono({{frames * part / parts}, {frames * (part + 1) / parts}})) {
            lowest = std::min(lowest, sample);
            highest = std::max(highest, sample);
        }
        values.insert(values.end(), {lowest, highest});
    }
    return values;
}

std::vector<Loop> LoopEditor::find(const LoopHints& hints) const {
    return loopsOf(*recording_, hints, file_->options().jobs);
}

Decibels LoopEditor::gainOf(const LoopPoints& points) {
    return baked(points)->gain;
}

std::vector<Diagnostic> LoopEditor::faultsOf(const LoopPoints& points) const {
    return faultsAtWrap(*recording_, loopOf(points));
}

std::vector<float> LoopEditor::recorded(FrameRange range) const {
    return recording_->stereo(range);
}

std::vector<float> LoopEditor::looped(const LoopPoints& points, FrameRange range) {
    const auto file = baked(points);
    const FrameRange loop = file->loop;
    std::vector<float> stereo;
    for (FramePos at = range.begin; at < range.end;) {
        const FramePos from =
            at < loop.end ? at : loop.begin + Frames{(at - loop.end).count % loop.length().count};
        const Frames count = std::min(loop.end - from, range.end - at);
        const auto part = std::span(file->stereo).subspan(2 * from.index, 2 * count.count);
        stereo.insert(stereo.end(), part.begin(), part.end());
        at += count;
    }
    return stereo;
}

std::shared_ptr<const BakedLoop> LoopEditor::baked(const LoopPoints& points) {
    const Loop loop = loopOf(points);
    const std::scoped_lock lock(mutex_);
    if (!baked_ || bakedPoints_ != points) {
        // One can take a gigabyte, so the last goes first.
        baked_.reset();
        baked_ = std::make_shared<BakedLoop>(bake(*recording_, loop));
        bakedPoints_ = points;
    }
    return baked_;
}

} // namespace segue
