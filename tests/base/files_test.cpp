#include "base/files.hpp"

#include "base/diagnostics.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <fstream>

namespace segue {
namespace {

using namespace std::chrono_literals;

TEST(OutputFile, ReplacesAnEarlierFileOnlyWhenCommitted) {
    const test::ScratchFolder folder;
    const auto path = folder.write("mix", "earlier");
    OutputFile file(path);
    file.write(0, std::as_bytes(std::span("later", 5)));
    EXPECT_EQ(readFile(path), "earlier");
    file.commit();
    EXPECT_EQ(readFile(path), "later");
}

TEST(OutputFile, NamesAFileThatItCannotReplace) {
    const test::ScratchFolder folder;
    OutputFile file(folder / "mix");
    folder.write("mix/in the way", "");
    EXPECT_THAT([&] { file.commit(); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("mix: cannot be replaced")));
}

TEST(OutputFile, SweepsAwayOnlyWhatAKilledRunLeftADayAgo) {
    const test::ScratchFolder folder;
    const auto leave = [&](const char* name, const char* bytes, std::chrono::hours age) {
        const auto path = folder / name;
        std::ofstream(path) << bytes;
        last_write_time(path, last_write_time(path) - age);
        return path;
    };
    const auto killed = leave(".segue-0000000a.part", "audio", 25h);
    const auto kept = {leave(".segue-0000000b.part", "being written", 1h),
                       leave(".segue-0000000c.part", "", 25h),
                       leave("download.part", "the user's", 25h)};
    writeFile(folder / "mix", "");
    EXPECT_FALSE(exists(killed));
    for (const auto& path : kept) {
        EXPECT_TRUE(exists(path)) << path;
    }
}

} // namespace
} // namespace segue
