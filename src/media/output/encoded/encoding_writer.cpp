#include "media/output/encoded/encoding_writer.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

void saturate(std::vector<float>& samples) {
    for (float& sample : samples) {
        sample = std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F);
    }
}

} // namespace

EncodingWriter::EncodingWriter(const OutputSpec& spec)
    : spec_(spec), quantizer_(SampleFormat::s24, spec.rate), file_(spec.path) {
    for (std::vector<float>* side : {&spec_.before, &spec_.after}) {
        saturate(*side);
    }
}

void EncodingWriter::write(FramePos at, std::span<const float> stereo) {
    quantizer_.inspect(at, stereo);
    saturated_.assign(stereo.begin(), stereo.end());
    saturate(saturated_);
    encode(saturated_);
}

Clipping EncodingWriter::finish() {
    drain();
    file_.commit();
    return quantizer_.clipping();
}

Error EncodingWriter::cannotEncode(std::string message, std::string cure) const {
    return Error({.kind = DiagnosticKind::unwritable,
                  .message = std::move(message),
                  .file = toUtf8(spec_.path),
                  .cure = std::move(cure)});
}

bool OutputCursor::write(const void* bytes, std::size_t count) noexcept {
    try {
        file_.write(origin_ + position, {static_cast<const std::byte*>(bytes), count});
    } catch (...) {
        failure_ = std::current_exception();
        return false;
    }
    position += count;
    size = std::max(size, position);
    return true;
}

void OutputCursor::rethrow() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

} // namespace segue
