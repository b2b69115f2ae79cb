// Under Wine there is no compiler to run; the Windows package has a test of its own.
#ifndef _WIN32

#include "bank_writer/demo_banks.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "rendered.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

TEST(InstalledLibrary, ProgramsOutsideTheTreeBuildAndRender) {
    const ScratchFolder scratch;
    const std::string libraries = toUtf8(scratch / "prefix" / SEGUE_LIBDIR);
    const std::string sanitizers = SEGUE_SANITIZERS;
    const std::string flags =
        sanitizers.empty() ? "-Wall -Werror -pedantic"
                           : "-fsanitize=" + sanitizers + " -fsanitize-link-c++-runtime -lstdc++";
    const auto run = [&](std::vector<std::string> arguments) {
        const ProcessResult result =
            runProcess({.arguments = std::move(arguments),
                        .folder = scratch.path(),
                        .environment = {{"PKG_CONFIG_PATH", libraries + "/pkgconfig"},
                                        {"LD_LIBRARY_PATH", libraries},
                                        {"CC", SEGUE_C_COMPILER},
                                        {"CFLAGS", flags}}});
        EXPECT_EQ(result.status, 0) << result.output << result.errors;
        return result.output;
    };
    writeDemoBanks(scratch / "banks");
    std::filesystem::copy(sourceFolder() / "examples" / "c", scratch / "examples");
    run({SEGUE_CMAKE, "--install", toUtf8(buildFolder()), "--component", "library", "--prefix",
         toUtf8(scratch / "prefix")});

    run({SEGUE_CMAKE, "-G", "Ninja", "-S", "examples", "-B", "build",
         "-DCMAKE_PREFIX_PATH=" + toUtf8(scratch / "prefix")});
    run({SEGUE_CMAKE, "--build", "build"});
    EXPECT_THAT(run({toUtf8(scratch / "build/music_render"), "banks", "Music.bnk", "Play_Music",
                     "3", "a.wav"}),
                testing::AllOf(testing::StartsWith("0.00\n"), testing::EndsWith("1.00\n")));
    EXPECT_EQ(labelsIn(scratch / "a.wav"), (Labels{{0, "Entry"}, {96000, "Entry"}}));
    EXPECT_THAT(
        run({toUtf8(scratch / "build/live"), "banks", "Play_Music", "Mood", "Calm", "Fight"}),
        testing::HasSubstr("288000\tEntry: 15\n"));

    std::vector<std::string> compile{SEGUE_C_COMPILER, "-std=c99", "examples/render.c", "-o",
                                     "render"};
    const std::string found = flags + " " + run({"pkg-config", "--cflags", "--libs", "segue"});
    for (const std::string_view word : split(trim(found), ' ')) {
        compile.emplace_back(word);
    }
    run(compile);
    EXPECT_THAT(run({toUtf8(scratch / "render"), "banks", "Play_Music", "3s", "b.wav"}),
                testing::HasSubstr("96000\tEntry: 12\n"));
    EXPECT_THAT(samplesIn(scratch / "b.wav"), testing::SizeIs(2 * 144000));
    EXPECT_TRUE(samplesIn(scratch / "a.wav") == samplesIn(scratch / "b.wav"));
}

TEST(InstalledLibrary, CSharpPullsASessionThatSoundsLikeItsRender) {
    if (!std::string_view(SEGUE_SANITIZERS).empty()) {
        GTEST_SKIP() << "Mono cannot load a library that needs a sanitizer";
    }
    const ScratchFolder scratch;
    const auto run = [&](std::vector<std::string> arguments) {
        const ProcessResult result =
            runProcess({std::move(arguments),
                        scratch.path(),
                        {{"LD_LIBRARY_PATH", toUtf8(scratch / "prefix" / SEGUE_LIBDIR)}}});
        EXPECT_EQ(result.status, 0) << result.output << result.errors;
        return result.output;
    };
    writeDemoBanks(scratch / "banks");
    std::filesystem::copy(sourceFolder() / "examples" / "csharp", scratch.path());
    run({SEGUE_CMAKE, "--install", toUtf8(buildFolder()), "--component", "library", "--prefix",
         toUtf8(scratch / "prefix")});
    run({"mcs", "-warnaserror", "Render.cs", "Segue.cs"});
    run({"mcs", "-warnaserror", "Session.cs", "Segue.cs"});
    EXPECT_THAT(run({"mono", "Render.exe", "banks", "Play_Music", "4s", "a.wav"}),
                testing::HasSubstr("96000\tEntry"));
    const auto change = static_cast<std::size_t>(std::stol(
        run({"mono", "Session.exe", "banks", "Play_Music", "Mood", "Fight", "pulled.raw"})));
    EXPECT_NEAR(static_cast<double>(change), 48'000, 4800);

    const std::vector<float> rendered = samplesIn(scratch / "a.wav");
    std::vector<float> pulled(rendered.size());
    ASSERT_EQ(InputFile(scratch / "pulled.raw").read(0, std::as_writable_bytes(std::span(pulled))),
              4 * rendered.size());
    const auto parting = std::ranges::mismatch(pulled, rendered, [](float a, float b) {
                             return std::abs(a - b) < 1e-4;
                         }).in1;
    EXPECT_GE(parting - pulled.begin(), static_cast<std::ptrdiff_t>(2 * change));
    EXPECT_NE(parting, pulled.end());
}

} // namespace
} // namespace segue::test

#endif
