#include "reports/reports.hpp"

#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "media/audio_writer.hpp"
#include "reports/page/assets.hpp"
#include "reports/page/page_json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue {
namespace {

/// Mail servers commonly take 25 MB. Only what a click on an error or a warning plays goes beyond
/// that.
constexpr std::size_t mailableBytes = 17'000'000;
constexpr std::size_t mostAudioBytes = 80'000'000;

/// A long gap starts well ahead of its seam, and should be heard with what leads into it.
Milliseconds marginFor(const JudgedSeam& judged) {
    const Frames offset{std::abs(judged.faults.front().offset.count)};
    return std::clamp(toMilliseconds(offset, judged.seam.recipe.rate) + fromSeconds(2),
                      Milliseconds{2500}, fromSeconds(8));
}

std::string toBase64(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
        }
    }
    return text;
}

/// The first is needed most.
enum class Need {
    worstOfFinding,
    worstOfErrorCell,
    worstOfWarningCell,
    sidesOfWorst,
    worstOfLesser,
    otherSeam,
    otherLesserSeam,
    otherSides
};

/// One side of one seam.
struct WantedAudio {
    std::size_t source = 0;
    const JudgedSeam* seam = nullptr;
    SeamSide side = SeamSide::both;
    Need need = Need::otherSides;
};

Need needFor(const Finding& finding, bool isItsWorst, SeamSide side) {
    if (side != SeamSide::both) {
        return finding.needsWork() && isItsWorst ? Need::sidesOfWorst : Need::otherSides;
    }
    if (finding.needsWork()) {
        return isItsWorst ? Need::worstOfFinding : Need::otherSeam;
    }
    return isItsWorst ? Need::worstOfLesser : Need::otherLesserSeam;
}

Need needForCell(const Fault* worstOpen) {
    if (worstOpen == nullptr || worstOpen->severity == Severity::note) {
        return Need::worstOfLesser;
    }
    return worstOpen->severity == Severity::error ? Need::worstOfErrorCell
                                                  : Need::worstOfWarningCell;
}

/// By need. A seam's mix always comes before its sides.
std::vector<WantedAudio> wantedAudio(const CheckResult& result) {
    std::vector<WantedAudio> wanted;
    for (std::size_t source = 0; source < result.reports.size(); ++source) {
        const CheckReport& report = result.reports[source];
        for (const Finding& finding : report.findings) {
            for (const std::size_t index : finding.seams) {
                for (const auto side : {SeamSide::both, SeamSide::outgoing, SeamSide::incoming}) {
                    const Need need = needFor(finding, index == finding.seams.front(), side);
                    wanted.push_back({source, &report.seams.at(index), side, need});
                }
            }
        }
        for (const std::size_t index : worstSeamsOfCells(report)) {
            const JudgedSeam& seam = report.seams[index];
            wanted.push_back(
                {source, &seam, SeamSide::both, needForCell(worstOpenFault(report, seam))});
        }
    }
    std::ranges::stable_sort(wanted, {}, &WantedAudio::need);
    std::set<std::pair<const JudgedSeam*, SeamSide>> listed;
    std::erase_if(wanted, [&](const WantedAudio& audio) {
        return audio.seam->faults.empty() || !listed.emplace(audio.seam, audio.side).second;
    });
    return wanted;
}

/// As FLAC, because a lossy codec would smear a click. Overs are scaled down, and `gain` undoes it.
Json audioJson(const Source& source, const Passage& passage, SeamSide side,
               const std::filesystem::path& scratchFile) {
    std::vector<float> stereo(static_cast<std::size_t>(passage.range.length().count) * 2);
    PassageMixer(passage, source.media(), {passage.focus, side})
        .render(passage.range.begin, stereo);
    float gain = 1;
    for (const float sample : stereo) {
        gain = std::max(gain, std::abs(sample));
    }
    for (float& sample : stereo) {
        sample /= gain;
    }
    const auto writer = createAudioWriter(
        {scratchFile, passage.timeline.rate, SampleFormat::s16, passage.range.length()});
    writer->write({}, stereo);
    writer->finish();
    return {{"gain", gain}, {"flac", toBase64(readFile(scratchFile))}};
}

const char* sideName(SeamSide side) {
    if (side == SeamSide::both) {
        return "both";
    }
    return side == SeamSide::outgoing ? "outgoing" : "incoming";
}

void addAudio(Json& checks, const CheckResult& result, const Progress& progress) {
    const TemporaryFolder scratch;
    std::size_t bytes = 0;
    for (const WantedAudio& wanted : wantedAudio(result)) {
        if (bytes >= (wanted.need <= Need::worstOfWarningCell ? mostAudioBytes : mailableBytes)) {
            break;
        }
        if (progress && !progress(static_cast<double>(bytes) / mostAudioBytes)) {
            throw cancelled();
        }
        const Source& source = *result.sources[wanted.source];
        const Passage passage =
            passageOf(source.score(), source.media(), *wanted.seam, marginFor(*wanted.seam));
        if (wanted.side != SeamSide::both && !passage.marks[passage.focus].sides) {
            continue;
        }
        Json& take = checks[wanted.source]["takes"][wanted.seam->id];
        if (take.is_null()) {
            take = passageJson(source.score(), source.media(), passage);
        }
        Json audio = audioJson(source, passage, wanted.side, scratch.path() / "seam.flac");
        bytes += audio["flac"].get_ref<const std::string&>().size();
        take["audio"][sideName(wanted.side)] = std::move(audio);
    }
}

} // namespace

std::string checkHtml(const CheckResult& result, const Progress& progress) {
    Json checks = Json::array();
    for (std::size_t index = 0; index < result.reports.size(); ++index) {
        const Score& score = result.sources[index]->score();
        checks.push_back({{"check", checkJson(*result.sources[index], result.reports[index])},
                          {"seams", matrixSeamsJson(score, result.reports[index])},
                          {"takes", Json::object()}});
    }
    addAudio(checks, result, progress);
    const Json data{{"version", 1},
                    {"checks", std::move(checks)},
                    {"failures", diagnosticListJson(result.failures)}};
    return fmt::format("{}{}{}", assets::reportBeforeData(), toText(data),
                       assets::reportAfterData());
}

} // namespace segue
