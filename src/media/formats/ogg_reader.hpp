#pragma once

#include "media/file_region.hpp"

#include <ogg/ogg.h>

namespace segue {

inline bool startsWith(const ogg_page& page, std::string_view bytes) {
    return std::string_view(reinterpret_cast<const char*>(page.body), page.body_len)
        .starts_with(bytes);
}

/// Walks the pages of an Ogg file that are whole. Any other bytes are passed over.
class OggReader {
public:
    explicit OggReader(FileRegion file) : cursor_(std::move(file)) { ogg_sync_init(&sync_); }
    ~OggReader() { ogg_sync_clear(&sync_); }
    OggReader(const OggReader&) = delete;
    OggReader& operator=(const OggReader&) = delete;

    /// Null at the end. It holds until the next call.
    ogg_page* nextPage() {
        constexpr long piece = 32768;
        for (int found = 0; (found = ogg_sync_pageout(&sync_, &page_)) != 1;) {
            if (found == 0) {
                const std::size_t read = cursor_.read(ogg_sync_buffer(&sync_, piece), piece);
                if (read == 0) {
                    return nullptr;
                }
                ogg_sync_wrote(&sync_, static_cast<long>(read));
            }
        }
        return &page_;
    }

private:
    FileCursor cursor_;
    ogg_sync_state sync_{};
    ogg_page page_{};
};

} // namespace segue
