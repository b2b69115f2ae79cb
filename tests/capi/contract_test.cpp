#include "segue.h"

#include "bank_writer/demo_banks.hpp"
#include "rendered.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <thread>

namespace segue::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

constexpr float calmLevel = demoCalmSample / 32768.0F;
constexpr float fightLevel = demoFightSample / 32768.0F;

class CApi : public testing::Test {
protected:
    void SetUp() override {
        writeDemoBanks(banks);
        ASSERT_EQ(segue_source_open(toUtf8(banks).c_str(), nullptr, &source, report), SEGUE_OK)
            << message();
        set("length", "4s");
    }

    void TearDown() override {
        segue_session_close(session);
        segue_source_close(source);
        segue_options_destroy(options);
        segue_report_destroy(report);
    }

    std::string message() const { return segue_report_message(report); }

    void set(const char* name, const char* value) {
        ASSERT_EQ(segue_options_set(options, name, value, report), SEGUE_OK) << message();
    }

    segue_status render(const char* target, segue_progress progress = nullptr,
                        void* userData = nullptr) {
        return segue_render(source, target, toUtf8(wav).c_str(), options, progress, userData,
                            report);
    }

    Labels reportedLabels() const {
        Labels labels;
        for (std::size_t i = 0; i < segue_report_marker_count(report); ++i) {
            const segue_marker* marker = segue_report_marker(report, i);
            labels.emplace_back(marker->frame, marker->label);
        }
        return labels;
    }

    /// Appends to `pulled` and `pulledLabels`.
    void pull(std::size_t frames) {
        pulled.resize(pulled.size() + 2 * frames);
        ASSERT_EQ(segue_session_pull(session, &*(pulled.end() - std::ptrdiff_t(2 * frames)), frames,
                                     report),
                  SEGUE_OK)
            << message();
        std::ranges::copy(reportedLabels(), std::back_inserter(pulledLabels));
    }

    ScratchFolder scratch;
    const std::filesystem::path banks = scratch / "banques d'été 音";
    const std::filesystem::path wav = scratch / "rendu é.wav";
    segue_report* report = segue_report_create();
    segue_options* options = segue_options_create();
    segue_source* source = nullptr;
    segue_session* session = nullptr;
    std::vector<float> pulled;
    Labels pulledLabels;
};

TEST_F(CApi, ListsObjectsWhoseTargetsCanBePlayed) {
    const std::size_t count = segue_source_object_count(source);
    ASSERT_EQ(count, 9U);
    EXPECT_EQ(segue_source_object(source, count), nullptr);
    EXPECT_STREQ(segue_source_object(source, 0)->type, "event");
    EXPECT_EQ(segue_source_object(source, 3)->id, 10U);
    set("length", "10ms");
    for (std::size_t i = 0; i < count; ++i) {
        EXPECT_EQ(render(segue_source_object(source, i)->target), SEGUE_OK) << message();
    }
    EXPECT_THAT(segue_source_json(source), HasSubstr("\"groups\""));
    EXPECT_THAT(segue_version(), testing::ContainsRegex("\\.\\w+\\."));
}

TEST_F(CApi, RendersAChangeWithItsMarkers) {
    set("set", "Mood=Calm");
    ASSERT_EQ(segue_options_at(options, 0.5, "Enter_Fight", report), SEGUE_OK);
    ASSERT_EQ(render("play_music"), SEGUE_OK) << message();
    EXPECT_EQ(message(), "");
    EXPECT_THAT(reportedLabels(),
                testing::IsSupersetOf(
                    {Pair(0, "Entry: 12"), Pair(96000, "Entry: 15"), Pair(144000, "Entry: 15")}));
    EXPECT_EQ(labelsIn(wav), reportedLabels());
    const std::vector<float> samples = samplesIn(wav);
    ASSERT_EQ(samples.size(), 2 * 192000U);
    EXPECT_THAT(std::span(samples).first(2 * 96000), Each(calmLevel));
    EXPECT_THAT(std::span(samples).last(2 * 96000), Each(fightLevel));
}

TEST_F(CApi, MarkersCountFromTheFilesFirstFrame) {
    set("from", "1.5s");
    set("length", "1s");
    ASSERT_EQ(render("Play_Music"), SEGUE_OK);
    EXPECT_THAT(reportedLabels(), ElementsAre(Pair(24000, "Entry: 12")));
}

TEST_F(CApi, ProgressRisesFromZeroToOneOnTheCallersThread) {
    std::vector<std::pair<double, std::thread::id>> calls;
    const segue_progress record = [](double done, void* list) {
        static_cast<decltype(calls)*>(list)->emplace_back(done, std::this_thread::get_id());
        return 0;
    };
    ASSERT_EQ(render("Play_Music", record, &calls), SEGUE_OK);
    EXPECT_EQ(calls.front().first, 0);
    EXPECT_EQ(calls.back().first, 1);
    EXPECT_TRUE(std::ranges::is_sorted(calls));
    EXPECT_THAT(calls, Each(Pair(testing::_, std::this_thread::get_id())));
}

TEST_F(CApi, CancellingLeavesTheEarlierFileWhole) {
    writeFile(wav, "RF64....WAVE");
    set("length", "5m");
    EXPECT_EQ(render("Play_Music", [](double done, void*) { return done > 0 ? 1 : 0; }),
              SEGUE_CANCELLED);
    EXPECT_EQ(readFile(wav), "RF64....WAVE");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 2);
}

TEST_F(CApi, MissingMediaIsAFlawWithADiagnostic) {
    std::filesystem::remove(banks / "Media" / "2.wem");
    set("set", "Mood=Fight");
    ASSERT_EQ(render("Play_Music"), SEGUE_FLAWED);
    EXPECT_THAT(message(), HasSubstr("2.wem"));
    const segue_diagnostic* diagnostic = segue_report_diagnostic(report, 0);
    ASSERT_NE(diagnostic, nullptr);
    EXPECT_STREQ(diagnostic->kind, "missing-media");
    EXPECT_EQ(diagnostic->severity, SEGUE_ERROR);
    EXPECT_THAT(samplesIn(wav), Each(0));
}

TEST_F(CApi, AFailureSaysWhyAndTheNextCallStartsAfresh) {
    segue_source* other = source;
    EXPECT_EQ(segue_source_open("no such.bnk", nullptr, &other, report), SEGUE_FAILED);
    EXPECT_EQ(other, nullptr);
    EXPECT_THAT(message(), StartsWith("no such.bnk"));
    EXPECT_EQ(render("Play_Nothing"), SEGUE_FAILED);
    EXPECT_THAT(message(), HasSubstr("Play_Nothing"));
    set("seed", "18446744073709551615");
    EXPECT_EQ(message(), "");
    EXPECT_EQ(segue_report_diagnostic_count(report), 0U);
}

TEST_F(CApi, RefusesBadOptions) {
    for (const auto& [name, value] : {std::pair{"colour", "red"},
                                      {"rate", "0"},
                                      {"seed", "-1"},
                                      {"length", "soon"},
                                      {"length", "101h"},
                                      {"from", "nan"},
                                      {"loops", "100001"},
                                      {"format", "s8"},
                                      {"set", "Mood"}}) {
        EXPECT_EQ(segue_options_set(options, name, value, report), SEGUE_INVALID_ARGUMENT) << name;
        EXPECT_THAT(message(), HasSubstr(name));
    }
    EXPECT_EQ(segue_options_at(options, std::nan(""), "A", report), SEGUE_INVALID_ARGUMENT);
    EXPECT_EQ(segue_options_at(options, 1, "Mood=", report), SEGUE_INVALID_ARGUMENT);
}

TEST_F(CApi, AnOutputThatIsASourceIsRefused) {
    const auto before = readFile(banks / "Media/2.wem");
    EXPECT_EQ(segue_render(source, "Play_Music", toUtf8(banks / "Media/../Media/2.wem").c_str(),
                           options, nullptr, nullptr, report),
              SEGUE_FAILED);
    EXPECT_THAT(message(), HasSubstr("own files"));
    EXPECT_TRUE(readFile(banks / "Media/2.wem") == before);
}

TEST_F(CApi, ASessionPastALimitFailsAndCanStillBeClosed) {
    ASSERT_EQ(segue_session_start(source, nullptr, options, &session, report), SEGUE_OK);
    EXPECT_EQ(segue_session_set_parameter(session, "Level", HUGE_VAL, 0, nullptr, report),
              SEGUE_INVALID_ARGUMENT);
    EXPECT_EQ(segue_session_set_parameter(session, "Level", 1, 1e300, nullptr, report),
              SEGUE_INVALID_ARGUMENT);
    for (int i = 0; i < 5000; ++i) {
        ASSERT_EQ(segue_session_post(session, "Play_Hum", nullptr, report), SEGUE_OK);
    }
    float stereo[2];
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_EQ(segue_session_pull(session, stereo, 1, report), SEGUE_FAILED);
        EXPECT_THAT(message(), HasSubstr("4096 voices"));
    }
}

TEST_F(CApi, NullIsAnInvalidArgumentOrHarmless) {
    float stereo[2];
    for (const segue_status status :
         {segue_options_set(nullptr, "seed", "1", nullptr),
          segue_options_set(options, nullptr, "1", nullptr),
          segue_options_set(options, "seed", nullptr, nullptr),
          segue_options_at(options, 0, nullptr, nullptr),
          segue_source_open("a.bnk", nullptr, nullptr, nullptr),
          segue_render(nullptr, "A", "a.wav", nullptr, nullptr, nullptr, nullptr),
          segue_render(source, "A", nullptr, nullptr, nullptr, nullptr, nullptr),
          segue_session_start(nullptr, nullptr, nullptr, &session, nullptr),
          segue_session_post(nullptr, "A", nullptr, nullptr),
          segue_session_set(nullptr, "A", "B", nullptr, nullptr),
          segue_session_set_parameter(nullptr, "A", 0, 0, nullptr, nullptr),
          segue_session_pull(nullptr, stereo, 1, nullptr), MusicRender(nullptr, nullptr)}) {
        EXPECT_EQ(status, SEGUE_INVALID_ARGUMENT);
    }
    EXPECT_EQ(segue_source_object_count(nullptr), 0U);
    EXPECT_STREQ(segue_source_json(nullptr), "");
    EXPECT_STREQ(segue_report_message(nullptr), "");
}

TEST_F(CApi, ASessionEqualsARenderWithTheSameChanges) {
    ASSERT_EQ(segue_session_start(source, nullptr, options, &session, report), SEGUE_OK);
    ASSERT_EQ(segue_session_post(session, "Play_Music", nullptr, report), SEGUE_OK) << message();
    pull(1);
    pull(30000);
    std::int64_t frame = 0;
    EXPECT_EQ(segue_session_set(session, "Weather", "Rain", &frame, report), SEGUE_FAILED);
    ASSERT_EQ(segue_session_set(session, "Mood", "Fight", &frame, report), SEGUE_OK) << message();
    EXPECT_GE(frame, 30001);
    pull(192000 - 30001);
    EXPECT_EQ(segue_session_position(session), 192000);
    EXPECT_EQ(segue_session_ended(session), 0);

    segue_options_at(options, static_cast<double>(frame) / 48000, "Mood=Fight", nullptr);
    ASSERT_EQ(render("Play_Music"), SEGUE_OK);
    EXPECT_TRUE(pulled == samplesIn(wav));
    EXPECT_EQ(pulledLabels, labelsIn(wav));
    EXPECT_EQ(pulled.back(), fightLevel);
}

TEST_F(CApi, ASessionFollowsAParameterAndOutlivesItsSource) {
    ASSERT_EQ(segue_session_start(source, "Play_Hum", nullptr, &session, report), SEGUE_OK);
    segue_source_close(std::exchange(source, nullptr));
    pull(1000);
    EXPECT_NEAR(pulled.back(), 0.75 * calmLevel, 1e-6);
    ASSERT_EQ(segue_session_set_parameter(session, "Level", 70, 0, nullptr, report), SEGUE_OK);
    pull(48000);
    EXPECT_NEAR(pulled.back(), 0.70 * calmLevel, 1e-6);
}

TEST_F(CApi, ThreadsMayRenderFromOneSource) {
    std::vector<std::jthread> threads;
    for (const char* name : {"a.wav", "b.wav", "c.wav"}) {
        threads.emplace_back([this, path = toUtf8(scratch / name)] {
            EXPECT_EQ(segue_render(source, "Play_Music", path.c_str(), options, nullptr, nullptr,
                                   nullptr),
                      SEGUE_OK);
        });
    }
    threads.clear();
    EXPECT_TRUE(readFile(scratch / "a.wav") == readFile(scratch / "c.wav"));
}

void SEGUE_STDCALL expectAShare(float done) {
    EXPECT_THAT(done, testing::AllOf(testing::Ge(0), testing::Le(1)));
}

TEST_F(CApi, MusicRenderLabelsOnlyEntryCuesAndFindsALocalizedBank) {
    std::filesystem::create_directory(banks / "English(US)");
    std::filesystem::rename(banks / "Music.bnk", banks / "English(US)" / "Music.bnk");
    const auto wide = [](const std::filesystem::path& path) {
        using Unicode = std::conditional_t<sizeof(wchar_t) == 2, char16_t, char32_t>;
        const auto text = path.string<Unicode>();
        return std::wstring(text.begin(), text.end());
    };
    const std::wstring folder = wide(banks);
    const std::wstring output = wide(wav);
    MusicRenderSettings settings{folder.c_str(), L"no streams", L"Music.bnk",
                                 L"no plug-ins", L"Play_Music", 5,
                                 output.c_str()};
    ASSERT_EQ(MusicRender(&settings, expectAShare), SEGUE_OK);
    EXPECT_THAT(labelsIn(wav),
                ElementsAre(Pair(0, "Entry"), Pair(96000, "Entry"), Pair(192000, "Entry")));
    EXPECT_THAT(samplesIn(wav), testing::AllOf(testing::SizeIs(2 * 240000), Each(calmLevel)));
    settings.event_name = L"Play_Nothing";
    EXPECT_EQ(MusicRender(&settings, nullptr), SEGUE_FAILED);
}

} // namespace
} // namespace segue::test
