#pragma once

#include "app/looping/loop_points.hpp"
#include "app/source.hpp"

#include <mutex>

namespace segue {

class LoadedAudio;
struct BakedLoop;

/// An audio file whose loop is being chosen by ear. Any thread may use it. What takes points throws
/// Error if the file cannot loop there.
class LoopEditor {
public:
    /// Throws Error for what `segue loop` would refuse.
    explicit LoopEditor(std::shared_ptr<const Source> file);

    const Source& source() const { return *file_; }
    SampleRate rate() const;
    Frames length() const;
    /// The lowest and the highest sample in each of that many equal parts.
    std::vector<float> peaks(std::int64_t parts) const;

    /// The best is first.
    std::vector<Loop> find(const LoopHints& hints) const;
    Loop loopOf(const LoopPoints& points) const { return loopAt(points, length(), rate()); }
    /// By how much the new file is turned down.
    Decibels gainOf(const LoopPoints& points);
    /// What `check` would find at the new file's wrap.
    std::vector<Diagnostic> faultsOf(const LoopPoints& points) const;

    /// These two give interleaved stereo: of the recording, and of the new file as it is played by
    /// its loop points.
    std::vector<float> recorded(FrameRange range) const;
    std::vector<float> looped(const LoopPoints& points, FrameRange range);

private:
    std::shared_ptr<const BakedLoop> baked(const LoopPoints& points);

    std::shared_ptr<const Source> file_;
    std::shared_ptr<const LoadedAudio> recording_;
    std::mutex mutex_;
    /// The last that was asked for.
    LoopPoints bakedPoints_;
    std::shared_ptr<const BakedLoop> baked_;
};

} // namespace segue
