#include "app/script/game_log.hpp"
#include "base/diagnostics.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace segue::test {
namespace {

/// With times from the first row.
std::string rowsOf(std::string_view text, std::optional<double> framesPerSecond = {}) {
    std::string rows;
    const std::vector<LogRow> log = parseGameLog(text, "game.csv", framesPerSecond);
    for (const LogRow& row : log) {
        rows +=
            fmt::format("{:.0f} {}; ", (row.at - log.front().at).count, formatChange(row.change));
    }
    return rows;
}

TEST(GameLog, ReadsTheSameRowsHoweverTheyAreSaved) {
    for (const std::string_view text : {
             "0,Mood,Calm\n1.5,Heat,0.25\n62,Hit\n",
             "\xEF\xBB\xBFtime,name,value\r\n0,Mood,Calm\r\n1.5,Heat,0.25\r\n62,Hit,\r\n,,\r\n",
             "sep=;\nZeit;Name;Wert\n0;Mood;Calm\n1,5;Heat;0,25\n62;Hit;",
             "0\tMood\tCalm\r1,5\tHeat\t0.25\r62\tHit\r",
             "\"0\",\"Mood\",\"Calm\"\n\"1,5\",\"Heat\",\"0,25\"\n\"62\",\"Hit\",\"\"\n",
             "# Is it too loud?\n0,Mood,Calm\n1.5,Heat,0.25\n# Boss fight!\n62,Hit\n",
             "# from the game\n0   Mood  Calm\n1.5 Heat=0.25\n\n62  Hit\n",
             "0 | Mood | Calm\n1:02 | Hit\n0:01.5 | Heat | 0.25\n",
             "Event,Object,Value,Time (ms)\nMood,7,Calm,0\nHeat,7,0.25,1500\nHit,7,,62000\n",
             "Playtest 2, March\n\ntime,name,value\n0,Mood,Calm\n1.5,Heat,0.25\n62,Hit\n",
             "frame,name,value\n0,Mood,Calm\n45,Heat,0.25\n1860,Hit\n",
             "01:00:00:00,Mood,Calm\n01:00:01:15,Heat,0.25\n01:01:02:00,Hit\n",
             "23:59:58,Mood,Calm\n23:59:59.500,Heat,0.25\n00:01:00,Hit\n",
         }) {
        EXPECT_EQ(rowsOf(text, 30), "0 Mood=Calm; 1500 Heat=0.25; 62000 Hit; ") << text;
    }
}

TEST(GameLog, DatesCarryOverMidnight) {
    EXPECT_EQ(rowsOf("2026-02-28T23:59:58.5Z,A\n2026-03-01 00:01:00,B\n"), "0 A; 61500 B; ");
}

TEST(GameLog, DropFrameTimecodeKeepsToTheClock) {
    EXPECT_EQ(rowsOf("00:00:00;00,A\n00:01:00;02,B\n00:10:00;00,C\n", 29.97),
              "0 A; 60060 B; 599999 C; ");
}

TEST(GameLog, RefusesWhatItCouldOnlyGuess) {
    for (const std::string_view text :
         {"", "time,name,value\n", "0,Mood,Calm\n1,5,Heat,0,25\n", "1,5,Hit\n", "0,Hit\n#N/A,Hit\n",
          "0,Mood,Calm\nsoon,Hit\n", "00:00:01:15,Hit\n", "0,\"Mood,Calm\n1,Hit\n", "1.234,5;Hit\n",
          "0,Mood,Calm\n2\n", "0,Hit\n#DIV/0!,Hit\n", "2e26-03-01T10:00:00,Hit\n",
          "2O26-03-01T10:00:00,Hit\n"}) {
        EXPECT_THROW(rowsOf(text), Error) << text;
    }
}

TEST(GameLog, ReadsRowsPastThoseThatChoseItsSeparator) {
    std::string text = "name;time\n";
    for (int second = 0; second < 2500; ++second) {
        text += fmt::format("Hit;{},5\n", second);
    }
    const std::vector<LogRow> rows = parseGameLog(text, "game.csv", {});
    ASSERT_EQ(rows.size(), 2500U);
    EXPECT_EQ(rows.back().line, 2501);
    EXPECT_EQ(rows.back().at.count, 2'499'500);
}

TEST(GameLog, NamesTheLineOfWhatItRefuses) {
    for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
             {"1,\"Hit\n" + std::string(70'000, '\n'), "limit of 64 KiB"},
             {"1,\"Hit\n2,Hit\n", "\"1 | Hit...\""},
             {"1e308,Hit", "too large"},
             {"00:00:01:15,Hit", "needs a frame rate"}}) {
        EXPECT_THAT([text = "0,Hit\n" + row] { rowsOf(text); },
                    testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr("game.csv:2"),
                                                                 testing::HasSubstr(cause))));
    }
}

} // namespace
} // namespace segue::test
