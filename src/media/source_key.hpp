#pragma once

#include "base/media_source.hpp"

#include <fmt/format.h>

#include <cstring>

namespace segue {

/// Values laid end to end, to tell sources apart. Every voice asks for one, so it stays off the
/// heap unless a path is very long.
class SourceKey {
public:
    template <typename... Values>
    explicit SourceKey(const Values&... values) {
        add(values...);
    }
    std::string_view text() const { return {text_.data(), text_.size()}; }

private:
    template <typename... Values>
    void add(const Values&... values) {
        (addOne(values), ...);
    }
    /// For numbers and the types that wrap one. A struct with padding would not do.
    template <typename T>
    void addOne(const T& value) {
        static_assert(std::is_trivially_copyable_v<T> && sizeof value <= 8);
        addBytes(&value, sizeof value);
    }
    template <typename T>
    void addOne(const std::optional<T>& value) {
        value ? add(true, *value) : add(false);
    }
    template <typename... Types>
    void addOne(const std::variant<Types...>& value) {
        std::visit([&](const auto& held) { this->add(value.index(), held); }, value);
    }
    void addOne(const std::string& value) {
        add(value.size());
        addBytes(value.data(), value.size());
    }
    void addOne(const FadeShape& fade) { add(fade.length, fade.shape); }
    void addOne(const MediaFile& file) { add(file.path, file.offset, file.size, file.isWem); }
    void addOne(const SilenceGenerator& quiet) { add(quiet.length); }
    void addOne(const AbsentMedia& absent) { add(describe(absent.reason)); }
    void addOne(const ToneGenerator& tone) {
        add(tone.wave, tone.sweep, tone.startHertz, tone.stopHertz, tone.gain, tone.attack,
            tone.decay, tone.sustain, tone.release, tone.sustainLevel);
    }
    void addOne(const SynthGenerator& synth) {
        add(synth.hertz, synth.isRing, synth.modulationPercent, synth.level, synth.noiseLevel,
            synth.isNoiseDark);
        for (const auto& [wave, isInverted, cents, level, pulseWidthPercent] : synth.oscillators) {
            add(wave, isInverted, cents, level, pulseWidthPercent);
        }
    }
    void addOne(const SourceEdits& edits) {
        // This fails to compile once the edits gain a field.
        const auto& [trimBegin, trimEnd, fadeIn, fadeOut, loopBegin, loopEnd, loopCrossfade,
                     mendWrap, codecDelay, codecPadding, removeDcOffset] = edits;
        add(trimBegin, trimEnd, fadeIn, fadeOut, loopBegin, loopEnd, loopCrossfade, mendWrap,
            codecDelay, codecPadding, removeDcOffset);
    }
    void addBytes(const void* bytes, std::size_t count) {
        text_.resize(text_.size() + count);
        std::memcpy(text_.end() - count, bytes, count);
    }

    fmt::memory_buffer text_;
};

} // namespace segue
