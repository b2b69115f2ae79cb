#include "common/edge_numbers.hpp"
#include "common/play.hpp"
#include "readers/scene/scene_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace segue;
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    fuzz::UniformMedia media;
    Diagnostics diagnostics;
    try {
        fuzz::playBriefly(parseScene(text, "fuzz.toml", media, diagnostics), size);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return segue::fuzz::mutateText(data, size, room, seed);
}
