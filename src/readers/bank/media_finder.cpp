#include "readers/bank/media_finder.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue::bank {
namespace {

/// A bank holds the start of a prefetched stream, which for a short one is all of it.
bool isWholeWem(const Place& place) {
    try {
        const std::string head =
            readBytes(InputFile(toPath(place.file)), place.file, place.offset, 8);
        ByteReader in(head, place.file, place.offset,
                      head.starts_with("RIFX") ? ByteOrder::big : ByteOrder::little);
        in.skip(4);
        return std::uint64_t{in.u32()} + head.size() <= place.size;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

MediaFinder::MediaFinder(const BankFolder& folder, const Names& names)
    : folder_(folder), names_(names) {
    for (const StoredFile& stream : folder.streams) {
        streams_.emplace(stream.id, &stream);
    }
}

void MediaFinder::addEmbedded(const BankFile& bank) {
    for (const auto& [id, place] : bank.media) {
        // One bank may hold all of what another only prefetches.
        if (Place& known = embedded_[id]; place.size > known.size) {
            known = place;
        }
    }
}

std::optional<Place> MediaFinder::findStream(const SourceRef& source) const {
    const StoredFile* shared = nullptr;
    for (auto [at, end] = streams_.equal_range(source.id); at != end; ++at) {
        const StoredFile& stream = *at->second;
        if (equalsIgnoringCase(stream.language, source.localized ? folder_.language : "")) {
            return stream.place;
        }
        if (shared == nullptr && (stream.language.empty() || !source.localized)) {
            shared = &stream;
        }
    }
    return shared != nullptr ? std::optional(shared->place) : findByMetadata(source.id);
}

/// A project that does not copy its streams to the banks leaves them in its conversion cache.
std::optional<Place> MediaFinder::findByMetadata(ShortId id) const {
    const auto known = names_.media.find(id);
    if (known == names_.media.end()) {
        return std::nullopt;
    }
    std::error_code ignored;
    const auto root = std::filesystem::weakly_canonical(folder_.root / ".", ignored);
    const auto platform = root.has_filename() ? root : root.parent_path();
    const auto cache = platform.parent_path().parent_path() / ".cache";
    for (std::string path : known->second.paths) {
        std::ranges::replace(path, '\\', '/');
        for (const auto& top : {platform, cache / platform.filename(), cache}) {
            const auto file = top / toPath(path).relative_path();
            if (path.ends_with(".wem") && std::filesystem::is_regular_file(file, ignored)) {
                return Place{toUtf8(file)};
            }
        }
    }
    return std::nullopt;
}

std::optional<Place> MediaFinder::find(const SourceRef& source) const {
    const auto embedded = embedded_.find(source.id);
    const bool inBank = embedded != embedded_.end();
    if (inBank && source.storage == SourceRef::Storage::inMemory) {
        return embedded->second;
    }
    if (std::optional<Place> stream = findStream(source)) {
        return stream;
    }
    return inBank && isWholeWem(embedded->second) ? std::optional(embedded->second) : std::nullopt;
}

MediaSource MediaFinder::describe(const SourceRef& source, const std::string& bank) const {
    const Identity* known = names_.find(Names::Kind::media, source.id);
    MediaSource media{.name = known != nullptr ? known->name : std::to_string(source.id)};
    media.name.erase(0, media.name.find_last_of("\\/") + 1);
    if (const std::optional<Place> place = find(source)) {
        media.content = MediaFile{place->file, place->offset, place->size, true};
        return media;
    }
    const bool streamed = source.storage != SourceRef::Storage::inMemory;
    const std::string language =
        source.localized && !folder_.language.empty() ? " in " + folder_.language : "";
    media.content = AbsentMedia{
        {.kind = DiagnosticKind::missingMedia,
         .message = streamed ? fmt::format("the stream {}.wem{} was not found", source.id, language)
                             : fmt::format("media {}{} is in none of the banks, and is not loose",
                                           source.id, language),
         .file = bank,
         .object = media.name,
         .cure = streamed ? "copy the streamed files beside the banks, or name their folder as a "
                            "media folder"
                          : "put the bank or the Media folder that holds it beside this one",
         .options = streamed ? std::vector<std::string>{"media"} : std::vector<std::string>{}}};
    return media;
}

} // namespace segue::bank
