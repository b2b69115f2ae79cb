#include "check/audio/faults.hpp"

#include <algorithm>
#include <set>

namespace segue {

std::vector<Fault> judgeAudio(Excerpt& mix) {
    std::optional<Fault> click;
    // The start and the end of a file are joined to nothing.
    if (mix.first() < 0 && mix.last() > 0) {
        click = judgeClick(mix, mix, 0);
        // A marker set by hand, or by another program, may be a little off.
        if (const FrameOffset cut = click ? 0 : likeliestCut(mix, mix.frames(2));
            std::abs(cut) > 1) {
            click = judgeClick(mix, mix, cut);
        }
    }
    std::vector<Fault> faults;
    for (const std::optional<Fault>& fault :
         {click, judgeFlatTops(mix), judgeGap(mix, Rests::unexpected), judgeLevel(mix),
          judgeDeadStop(mix, 0)}) {
        if (fault) {
            faults.push_back(*fault);
        }
    }
    tidyFaults(faults, mix.rate());
    return faults;
}

bool isEdgeOfGap(const Fault& fault, std::span<const Fault> all, SampleRate rate) {
    const Frames margin = toFrames(Milliseconds{15}, rate);
    return fault.kind == DiagnosticKind::tail && std::ranges::any_of(all, [&](const Fault& gap) {
               return gap.kind == DiagnosticKind::gap && gap.offset - margin <= fault.offset &&
                      fault.offset <= gap.offset + toFrames(gap.length(), rate) + margin;
           });
}

void tidyFaults(std::vector<Fault>& faults, SampleRate rate) {
    const auto gap = std::ranges::find(faults, DiagnosticKind::gap, &Fault::kind);
    if (std::ranges::count(faults, DiagnosticKind::polarity, &Fault::kind) > 0) {
        std::erase_if(faults, [](const Fault& fault) {
            return fault.kind == DiagnosticKind::level || fault.kind == DiagnosticKind::gap;
        });
    } else if (gap != faults.end() && gap->severity != Severity::note) {
        // A copy, since the faults move as some are erased.
        const std::array whole{*gap};
        std::erase_if(faults, [&](const Fault& fault) {
            return isEdgeOfGap(fault, whole, rate) ||
                   (fault.kind == DiagnosticKind::level && whole.front().length().count > 200);
        });
    }
    std::ranges::stable_sort(faults, std::greater{}, [](const Fault& fault) {
        return std::pair(fault.severity, fault.audibility);
    });
    // One of each kind is enough to send someone to listen.
    std::set<DiagnosticKind> seen;
    std::erase_if(faults, [&](const Fault& fault) { return !seen.insert(fault.kind).second; });
}

} // namespace segue
