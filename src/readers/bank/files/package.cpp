#include "readers/bank/files/package.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <map>

namespace segue::bank {
namespace {

using LanguageNames = std::map<std::uint32_t, std::string>;

/// Its characters have one byte or two, by platform. Wwise allows only ASCII in them.
std::string readLanguageName(ByteReader in) {
    constexpr std::size_t longest = 256;
    const std::string_view start = ByteReader(in).take(2);
    const bool wide = start[0] == 0 || start[1] == 0;
    std::string name;
    while (const unsigned c = wide ? in.u16() : in.u8()) {
        if (name.size() == longest) {
            in.fail("a language's name does not end");
        }
        name += c < 128 ? static_cast<char>(c) : '?';
    }
    return equalsIgnoringCase(name, "sfx") ? "" : name;
}

LanguageNames readLanguages(const ByteReader& section) {
    LanguageNames names;
    ByteReader in = section;
    for (std::size_t left = in.count(8); left > 0; --left) {
        ByteReader name = section;
        name.skip(in.u32());
        names[in.u32()] = readLanguageName(name);
    }
    return names;
}

std::vector<StoredFile> readFileTable(ByteReader in, LanguageNames& languages,
                                      std::uint64_t packageBytes) {
    std::vector<StoredFile> files;
    for (std::size_t left = in.count(20); left > 0; --left) {
        const ShortId id = in.u32();
        const std::uint64_t blockBytes = in.u32();
        const std::uint64_t size = in.u32();
        const std::uint64_t offset = in.u32() * blockBytes;
        if (offset > packageBytes || size > packageBytes - offset) {
            in.fail(fmt::format("file {} lies beyond the package's end at offset {}", id,
                                packageBytes));
        }
        const std::string& language = languages[in.u32()];
        if (size > 0) {
            files.push_back({id, {in.file(), offset, size}, language});
        }
    }
    return files;
}

} // namespace

Package readPackage(const std::string& file) {
    const InputFile input(toPath(file));
    const std::string start = readBytes(input, file, 0, std::min<std::uint64_t>(input.size(), 64));
    if (!start.starts_with("AKPK") || start.size() < 12) {
        refuseLfsPointer(start, toPath(file));
        throwDamage(file, 0, "a file package starts with AKPK, and this does not");
    }
    // The format's version, at offset 8, is 1.
    const ByteOrder order = start[8] == 0 ? ByteOrder::big : ByteOrder::little;
    ByteReader prefix(start, file, 0, order);
    prefix.skip(4);
    const std::string header = readBytes(input, file, 8, prefix.u32());

    ByteReader in(header, file, 8, order);
    if (const std::uint32_t version = in.u32(); version != 1) {
        throw Error({.kind = DiagnosticKind::unknownVersion,
                     .message = fmt::format("the package's version is {}; Segue reads 1", version),
                     .file = file,
                     .cure = "open the loose SoundBanks instead"});
    }
    const std::uint64_t languageBytes = in.u32();
    const std::uint64_t bankBytes = in.u32();
    const std::uint64_t streamBytes = in.u32();
    // Old packages have no table of external sources, nor a size for it.
    if (languageBytes + bankBytes + streamBytes < in.remaining()) {
        in.skip(4);
    }
    LanguageNames languages = readLanguages(in.part(languageBytes));
    Package package;
    package.banks = readFileTable(in.part(bankBytes), languages, input.size());
    package.streams = readFileTable(in.part(streamBytes), languages, input.size());
    return package;
}

} // namespace segue::bank
