#include "base/byte_reader.hpp"

#include "base/diagnostics.hpp"
#include "base/limits.hpp"

#include <fmt/format.h>

namespace segue {

void throwDamage(const std::string& file, std::uint64_t offset, std::string_view what) {
    throw Error({.kind = DiagnosticKind::damaged,
                 .message = fmt::format("damaged or cut off at offset {}: {}", offset, what),
                 .file = file,
                 .cure = "copy it again, or generate the SoundBanks again"});
}

std::string readBytes(const InputFile& input, const std::string& file, std::uint64_t offset,
                      std::uint64_t size) {
    const auto cutOff = [&] {
        throwDamage(file, offset, fmt::format("the file ends within the next {} bytes", size));
    };
    if (offset > input.size() || size > input.size() - offset) {
        cutOff();
    }
    if (size > limits::fileBytes) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = fmt::format("the part at offset {} is larger than {} MiB", offset,
                                            limits::fileBytes >> 20),
                     .file = file,
                     .cure = "split it into smaller files"});
    }
    std::string bytes(size, '\0');
    if (input.read(offset, std::as_writable_bytes(std::span(bytes))) != size) {
        cutOff();
    }
    return bytes;
}

std::string_view ByteReader::take(std::uint64_t size) {
    if (size > bytes_.size()) {
        fail(fmt::format("{} bytes are needed where {} remain", size, bytes_.size()));
    }
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    offset_ += size;
    return taken;
}

ByteReader ByteReader::part(std::uint64_t size) {
    const std::uint64_t start = offset_;
    return {take(size), *file_, start, order_};
}

std::size_t ByteReader::checkCount(std::uint64_t count, std::size_t recordBytes) const {
    if (count > bytes_.size() / recordBytes) {
        fail(
            fmt::format("{} records cannot fit in the {} bytes that remain", count, bytes_.size()));
    }
    return count;
}

std::uint64_t ByteReader::integer(std::size_t size) {
    const std::string_view field = take(size);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const char byte = field[order_ == ByteOrder::big ? i : size - 1 - i];
        value = value << 8 | static_cast<unsigned char>(byte);
    }
    return value;
}

} // namespace segue
