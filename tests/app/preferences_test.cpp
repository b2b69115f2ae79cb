#include "app/preferences.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

namespace segue::test {
namespace {

class StoredPreferences : public ::testing::Test {
protected:
    static void keepIn(const std::filesystem::path& path) {
        setFolderVariable("SEGUE_CONFIG_DIR", path);
    }

    void SetUp() override { keepIn(folder / "new"); }
    void TearDown() override { keepIn(""); }

    ScratchFolder folder;
};

TEST_F(StoredPreferences, Version1StillReads) {
    folder.write("new/settings.toml", readFile(sourceFolder() / "tests/app/settings-1.toml"));
    EXPECT_EQ(loadPreferences(),
              (Preferences{
                  R"(C:\Program Files\Audacity\Audacity.exe)", {{90'000}}, {"/music/Gamé.wproj"}}));
}

TEST_F(StoredPreferences, TheLatestSourceComesFirstAndOnce) {
    EXPECT_EQ(loadPreferences(), Preferences{});
    for (const char* name : {"a", "b", "x/../a"}) {
        updatePreferences([&](Preferences& saved) { saved.addRecentSource(folder / name); });
    }
    EXPECT_THAT(loadPreferences().recentSources,
                ::testing::ElementsAre(toUtf8(folder / "a"), toUtf8(folder / "b")));
}

TEST_F(StoredPreferences, ARefusedLengthIsNeverStored) {
    updatePreferences([](Preferences& saved) { saved.length = {{15'000}}; });
    EXPECT_THROW(updatePreferences([](Preferences& saved) { saved.length = fromSeconds(480'000); }),
                 Error);
    EXPECT_EQ(loadPreferences().length, Milliseconds{15'000});
}

TEST_F(StoredPreferences, ALengthPastTheLimitInAnOlderFileIsPassedOver) {
    folder.write("new/settings.toml", "version = 1\neditor = 'x'\nlength = '480000s'\n");
    EXPECT_EQ(loadPreferences(), Preferences{"x"});
}

TEST_F(StoredPreferences, ANewerFileIsLeftAsItIs) {
    const auto file = folder.write("new/settings.toml", "version = 2\ntheme = 'light'\n");
    EXPECT_THROW(updatePreferences([](Preferences& saved) { saved.editor = "x"; }), Error);
    EXPECT_EQ(readFile(file), "version = 2\ntheme = 'light'\n");
}

} // namespace
} // namespace segue::test
