#include "base/files.hpp"
#include "server/file_watch.hpp"
#include "support/folders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace segue::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using FileClock = std::filesystem::file_time_type::clock;
using namespace std::chrono_literals;

class FileWatchTest : public testing::Test {
protected:
    std::string save(std::string_view name, std::string_view bytes) const {
        return toUtf8(folder.write(name, bytes));
    }

    test::ScratchFolder folder;
    FileWatch watch;
};

TEST_F(FileWatchTest, WaitsUntilASaveIsAtRest) {
    const std::string file = save("a.wav", "1");
    watch.watchClosely(file);
    EXPECT_THAT(watch.poll(), IsEmpty());
    save("a.wav", "12");
    EXPECT_THAT(watch.poll(), IsEmpty());
    save("a.wav", "123");
    EXPECT_THAT(watch.poll(), IsEmpty());
    EXPECT_THAT(watch.poll(), ElementsAre(file));
    EXPECT_THAT(watch.poll(), IsEmpty());
}

TEST_F(FileWatchTest, SeesAFileComeAndGo) {
    const std::string file = toUtf8(folder / "late.wav");
    watch.watchClosely(file);
    save("late.wav", "1");
    watch.poll();
    EXPECT_THAT(watch.poll(), ElementsAre(file));
    std::filesystem::remove(folder / "late.wav");
    watch.poll();
    EXPECT_THAT(watch.poll(), ElementsAre(file));
}

TEST_F(FileWatchTest, FollowsANameInAnotherLetterCase) {
    save("Theme.wav", "1");
    const std::string asInProject = toUtf8(folder / "THEME.WAV");
    watch.watchLoosely(asInProject);
    watch.poll();
    watch.watchClosely(asInProject);
    EXPECT_THAT(watch.poll(), IsEmpty());
    save("Theme.wav", "12");
    watch.poll();
    EXPECT_THAT(watch.poll(), ElementsAre(asInProject));
}

TEST_F(FileWatchTest, GivesEachOfManyFilesItsTurn) {
    for (int i = 0; i < 1000; ++i) {
        watch.watchLoosely(toUtf8(folder / fmt::format("{}.wav", i)));
    }
    const auto pollRound = [&] {
        FileNames all;
        for (int i = 0; i < 6; ++i) {
            all.merge(watch.poll());
        }
        return all;
    };
    EXPECT_THAT(pollRound(), IsEmpty());
    const std::string file = save("777.wav", "1");
    EXPECT_THAT(pollRound(), ElementsAre(file));
}

TEST_F(FileWatchTest, CountsASaveBeforeItsFirstLookButNotATimeInTheFuture) {
    const std::string saved = save("saved.wav", "1");
    const std::string future = save("future.wav", "1");
    std::filesystem::last_write_time(toPath(saved), FileClock::now() - 1min);
    std::filesystem::last_write_time(toPath(future), FileClock::now() + 1h);
    FileWatch late(std::chrono::system_clock::now() - 1h);
    late.watchLoosely(saved);
    late.watchLoosely(future);
    late.poll();
    EXPECT_THAT(late.poll(), ElementsAre(saved));
}

} // namespace
} // namespace segue::server
