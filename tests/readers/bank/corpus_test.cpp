// Real banks, against the projects that Wwise built them from.

#include "app/planning/live_session.hpp"
#include "base/files.hpp"
#include "check/diff/facts.hpp"
#include "readers/bank/bank_reader.hpp"
#include "readers/bank/objects/object.hpp"
#include "readers/project/project_reader.hpp"
#include "sequencer/reach.hpp"
#include "sequencer/sequencer.hpp"
#include "support/folders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace segue::test {
namespace {

namespace fs = std::filesystem;

class BankCorpus : public testing::Test {
protected:
    void SetUp() override {
        if (!fs::is_directory(corpus)) {
            GTEST_SKIP() << "no corpus";
        }
    }

    static std::vector<fs::path> filesIn(const fs::path& folder, const char* extension) {
        std::vector<fs::path> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.path().extension() == extension) {
                files.push_back(entry.path());
            }
        }
        return files;
    }

    const fs::path corpus = sharedFolder() / "corpus";
    Diagnostics diagnostics;
};

TEST_F(BankCorpus, EveryBankParses) {
    const std::vector<fs::path> banks = filesIn(corpus, ".bnk");
    EXPECT_GT(banks.size(), 100U);
    std::set<fs::path> folders;
    for (const fs::path& file : banks) {
        EXPECT_NO_THROW(bank::readObjects(bank::readBankFile({toUtf8(file)}))) << file;
        folders.insert(file.parent_path());
    }
    for (const fs::path& folder : folders) {
        readBanks(folder, {}, diagnostics);
    }
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        // The corpus leaves out its largest files.
        EXPECT_THAT(describe(diagnostic), testing::HasSubstr("lacks the bank All_In_One"));
    }
}

/// Most of the corpus lacks its audio, in the project or in the banks.
class SameLengthMedia : public MediaCatalog {
public:
    const MediaInfo& info(const MediaSource&) override { return info_; }
    const MidiInfo& midi(const MediaSource&) override { return midi_; }
    std::optional<Decibels> loudness(const MediaSource&, LoudnessMeasure) override { return {}; }

private:
    MediaInfo info_{.channels = 2, .length = {150'000}};
    MidiInfo midi_{.notes = {{0, 1}, {1, 2, 0, 64}}, .lengthBeats = 1000};
};

/// Posts `event`, and then goes through the values and the triggers that can affect it.
std::vector<Input> exercise(const Score& score, ShortId event) {
    constexpr Frames between{250'007};
    std::vector<Input> inputs{{{}, postEventAction(event)}};
    const auto add = [&](const Action& action) {
        inputs.push_back({inputs.back().at + between, action});
    };
    for (const ShortId node : nodesPlayedBy(score, event)) {
        const Drivers drivers = driversOf(score, node);
        for (const GroupRef group : drivers.groups) {
            for (const Identity& value : score.groups.at(group).values) {
                add(setGroupAction(group, value.id));
            }
        }
        for (const ShortId trigger : drivers.triggers) {
            add(triggerAction(trigger));
        }
    }
    return inputs;
}

std::multiset<std::string> planOf(const Score& score, const std::vector<Input>& inputs,
                                  std::uint64_t seed) {
    SameLengthMedia media;
    Diagnostics ignored;
    Sequencer sequencer(score, media, ignored, {.seed = seed});
    for (const Input& input : inputs) {
        sequencer.post(input);
    }
    const FramePos end = inputs.back().at + Frames{60 * 48000};
    sequencer.advanceTo(end);
    std::multiset<std::string> lines;
    for (const Marker& marker : sequencer.timeline().markers) {
        lines.insert(fmt::format("{} {}", marker.at.index, marker.label()));
    }
    for (const Voice& voice : sequencer.timeline().voices) {
        // Where a clip begins ahead of its source, the offset depends on the real media's length.
        const bool wraps = voice.clip != nullptr && voice.clip->begin.count < 0;
        lines.insert(fmt::format("{}-{} node {} sub-track {} from {}", voice.span.begin.index,
                                 std::min(voice.span.end, end).index, voice.node, voice.subTrack,
                                 wraps ? 0 : voice.sourceOffset.count));
    }
    return lines;
}

class BankPairs : public BankCorpus, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        BankCorpus::SetUp();
        if (!IsSkipped()) {
            project = readProject(filesIn(corpus / GetParam(), ".wproj").at(0), {}, diagnostics);
            banks = readBanks(corpus / GetParam(), {.names = &project}, diagnostics);
        }
    }

    Score project;
    Score banks;
};

INSTANTIATE_TEST_SUITE_P(, BankPairs,
                         testing::Values("animalfps-2019", "dadiu-2016", "integrationdemo-2019",
                                         "runefinder-2019", "tidal-2025"));

TEST_P(BankPairs, HaveTheSameSettings) {
    // A bank keeps a Play whose target the platform excludes, and the project reader does not.
    for (auto& [id, event] : banks.events) {
        std::erase_if(event.actions, [&](const Action& action) {
            return action.type == Action::Type::play && project.node(action.target) == nullptr;
        });
    }
    // One LFO has an attack in its project and none in its bank.
    if (const auto lfo = project.modulators.find(214464881); lfo != project.modulators.end()) {
        std::get<Lfo>(lfo->second.body).attack = {};
    }
    const auto compareAll = [&](const auto& inBanks, const auto& inProject) {
        for (const auto& [id, object] : inBanks) {
            EXPECT_THAT(diff::compare(diff::factsOf(project, inProject.at(id)),
                                      diff::factsOf(banks, object))
                            .aspects,
                        testing::IsEmpty())
                << object.identity.label();
        }
    };
    compareAll(banks.nodes, project.nodes);
    compareAll(banks.busses, project.busses);
    compareAll(banks.events, project.events);
    compareAll(banks.groups, project.groups);
    compareAll(banks.gameParameters, project.gameParameters);
}

TEST_P(BankPairs, GiveTheSamePlans) {
    std::size_t lines = 0;
    for (const auto& [id, event] : banks.events) {
        const std::vector<Input> inputs = exercise(project, id);
        for (const std::uint64_t seed : {0, 7}) {
            const std::multiset<std::string> plan = planOf(banks, inputs, seed);
            std::vector<std::string> differences;
            std::ranges::set_symmetric_difference(plan, planOf(project, inputs, seed),
                                                  std::back_inserter(differences));
            EXPECT_THAT(differences, testing::IsEmpty())
                << event.identity.name << ", seed " << seed;
            lines += plan.size();
        }
    }
    EXPECT_GT(lines, 50U);
}

TEST_F(BankCorpus, AProjectAndItsVorbisBanksSoundAlike) {
    const fs::path folder = corpus / "animalfps-2019" / "Animal FPS_WwiseProject";
    const auto render = [&](const fs::path& path) {
        const Source source(path);
        LiveSession session(source, resolveTarget(source.names(), "Start_Music", diagnostics), {},
                            {});
        std::vector<float> stereo(2 * 12 * 48000);
        session.pull(stereo);
        return stereo;
    };
    const std::vector<float> original = render(folder);
    const std::vector<float> converted = render(folder / "GeneratedSoundBanks");
    const auto signalToNoise = [&](std::ptrdiff_t lagFrames) {
        double signal = 0;
        double noise = 0;
        for (std::ptrdiff_t i = 2; i + 2 < std::ssize(original); ++i) {
            const double error = original[i] - converted[i + 2 * lagFrames];
            signal += original[i] * original[i];
            noise += error * error;
        }
        return 10 * std::log10(signal / noise);
    };
    const double aligned = signalToNoise(0);
    EXPECT_GT(aligned, 20);
    EXPECT_GT(aligned, std::max(signalToNoise(-1), signalToNoise(1)) + 1);
}

} // namespace
} // namespace segue::test
