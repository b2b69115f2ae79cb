#include "base/files.hpp"
#include "base/random.hpp"
#include "reports/reports.hpp"
#include "studio.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <set>

namespace segue::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class SecondCheck : public testing::Test {
protected:
    SecondCheck() { studio.ring(); }

    CheckReport checkWithCache() { return studio.check({.cacheFolder = cache}); }

    /// The names of the segments that the seams judged afresh leave.
    std::string judgedAfresh() {
        std::set<std::string> names;
        for (const JudgedSeam& judged : checkWithCache().seams) {
            if (!judged.cached) {
                names.insert(studio.source().score.nodeName(judged.seam.from));
            }
        }
        return fmt::format("{}", fmt::join(names, ""));
    }

    Studio studio;
    std::filesystem::path cache = studio.folder() / "cache";
};

/// With each seam's recipe, and without what says that it was cached.
std::string accountOf(CheckReport report) {
    std::string recipes;
    report.coverage.cached = 0;
    for (JudgedSeam& judged : report.seams) {
        judged.cached = false;
        for (const auto& [at, action] : judged.seam.recipe.inputs) {
            recipes += fmt::format("{}:{}:{} ", at.index, action.target, action.group.id);
        }
        recipes += fmt::format("{}\n", judged.seam.recipe.steering.playlistItems);
    }
    return checkJson({{report}}) + recipes;
}

TEST_F(SecondCheck, JudgesOnlyWhatChanged) {
    EXPECT_EQ(judgedAfresh(), "ABCD");
    EXPECT_EQ(judgedAfresh(), "");
    EXPECT_THAT(alarmsOf(checkWithCache()), ElementsAre("error click"));

    studio.record("C", chord(4.5));
    EXPECT_EQ(judgedAfresh(), "BC");
    EXPECT_THAT(alarmsOf(checkWithCache()), IsEmpty());

    studio.node("A").settings[Property::volume].slider.value = -0.1;
    EXPECT_EQ(judgedAfresh(), "AD");
    studio.node("B").identity.path = "\\Moved\\B";
    EXPECT_EQ(judgedAfresh(), "");
}

TEST_F(SecondCheck, HearsNewAudioThatKeepsItsSizeAndDate) {
    ASSERT_THAT(alarmsOf(checkWithCache()), ElementsAre("error click"));
    const std::filesystem::path file = studio.folder() / "C.wav";
    const auto date = std::filesystem::last_write_time(file);
    const auto size = std::filesystem::file_size(file);
    studio.record("C", chord(4));
    std::filesystem::last_write_time(file, date);
    ASSERT_EQ(std::filesystem::file_size(file), size);
    EXPECT_THAT(alarmsOf(checkWithCache()), IsEmpty());
}

TEST_F(SecondCheck, SurvivesAFreshCheckoutInAnotherFolder) {
    checkWithCache();
    Studio checkout;
    checkout.ring();
    EXPECT_EQ(checkout.check({.cacheFolder = cache}).coverage.cached, 4U);
}

TEST_F(SecondCheck, SurvivesInACheckoutThatLacksTheSameFile) {
    const auto check = [&] {
        Studio checkout;
        // B is so short that the seam after it is judged with A in its window.
        checkout.segment("A", chord(4), 4);
        checkout.segment("B", chord(0.5), 0.5);
        checkout.segment("C", chord(4), 4);
        checkout.playlist("Story", {"A", "B", "C"});
        std::filesystem::remove(checkout.folder() / "A.wav");
        return checkout.check({.cacheFolder = cache}).coverage;
    };
    EXPECT_EQ(check().judged, 1U);
    EXPECT_EQ(check().cached, 1U);
}

TEST_F(SecondCheck, ACheckOfOnePartKeepsTheRest) {
    studio.loopingSound("Rain", chord(1));
    checkWithCache();
    studio.record("Rain", chord(2));
    studio.check({.search = {.nodes = {hashName("Rain")}}, .cacheFolder = cache});
    EXPECT_EQ(judgedAfresh(), "");
}

TEST_F(SecondCheck, AlwaysSaysWhatAFirstOneWould) {
    studio.segment("E", chord(2), 2);
    studio.playlist("Fight", {"E"});
    studio.musicSwitch("Music", {"Story", "Fight"});
    studio.loopingSound("Rain", chord(1));
    RandomStream chance(1, 0);
    for (std::size_t round = 0; round < 12; ++round) {
        const std::string name = std::array{"A", "C", "E", "Rain"}.at(chance.below(4));
        const std::filesystem::path file = studio.folder() / (name + ".wav");
        // Another length moves loops and repeats, and another rate moves every frame.
        Audio audio = chord(chance.between(1, 4.5), 0.3, round % 2 == 0 ? 220 : 220.125);
        audio.hertz *= round % 6 == 3 ? 2 : 1;
        studio.record(name, audio);
        if (round % 6 == 1) {
            std::filesystem::remove(file);
        } else if (round % 6 == 4) {
            writeFile(file, "half a header");
        }
        ASSERT_EQ(accountOf(checkWithCache()), accountOf(studio.check())) << "round " << round;
    }
}

TEST_F(SecondCheck, ADamagedOrUnwritableCacheIsAsGoodAsNone) {
    const std::string expected = accountOf(checkWithCache());
    for (const double place : {0.0, 0.05, 0.5, 0.999}) {
        for (const auto& entry : std::filesystem::directory_iterator(cache)) {
            std::string bytes = readFile(entry.path());
            const auto at = static_cast<std::size_t>(place * static_cast<double>(bytes.size()));
            bytes[at] = static_cast<char>(~bytes[at]);
            writeFile(entry.path(), place == 0.05 ? bytes.substr(0, at) : bytes);
        }
        const CheckReport report = checkWithCache();
        EXPECT_EQ(report.coverage.cached, 0U) << place;
        EXPECT_EQ(accountOf(report), expected) << place;
    }
    cache = studio.folder() / "A.wav" / "under a file";
    EXPECT_EQ(accountOf(checkWithCache()), expected);
}

} // namespace
} // namespace segue::test
