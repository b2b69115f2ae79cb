#include "base/temporary_folder.hpp"
#include "common/edge_numbers.hpp"
#include "common/play.hpp"
#include "readers/bank/bank_reader.hpp"

#include <fstream>

// A SoundBank or, by its first byte, a package or one of the files of names beside a bank.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace segue;
    using namespace std::string_view_literals;
    static const TemporaryFolder folder;
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const char* name = bytes.starts_with('B')   ? "Test.bnk"
                       : bytes.starts_with('A') ? "Test.pck"
                       : bytes.starts_with('<') ? "Test.xml"
                       : bytes.starts_with('{') ? "Test.json"
                                                : "Test.txt";
    constexpr auto emptyBank = "BKHD\x10\0\0\0\x9A\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"sv;
    std::ofstream(folder.path() / "Test.bnk", std::ios::binary) << emptyBank;
    std::ofstream(folder.path() / name, std::ios::binary) << bytes;
    try {
        Diagnostics diagnostics;
        fuzz::playBriefly(readBanks(folder.path(), {}, diagnostics), size);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is the right answer.
    }
    std::filesystem::remove(folder.path() / name);
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return segue::fuzz::mutateBinary(data, size, room, seed);
}
