#pragma once

#include "program.hpp"

namespace segue::test {

/// The song, and an earlier output that no refusal may harm.
class RefusalTest : public ProgramTest {
protected:
    void SetUp() override {
        writeSong();
        folder.write("out/a.wav", "RF64....WAVE");
    }

    /// The earlier output must be whole, and alone.
    std::string refusalOf(const ProcessResult& result) const {
        EXPECT_EQ(result.status, 2) << result.errors;
        EXPECT_EQ(result.output, "");
        EXPECT_THAT(filesIn("out"), ::testing::ElementsAre("a.wav"));
        EXPECT_EQ(readFile(folder / "out/a.wav"), "RF64....WAVE");
        return result.errors;
    }

    static Words renderWith(Words more) {
        more.insert(more.begin(), {"render", "P.wproj", "-o", "out/a.wav"});
        return more;
    }
};

} // namespace segue::test
