#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// One list makes both the enum and its words, which programs rely on: never rename a kind.
#define SEGUE_DIAGNOSTIC_KINDS(KIND)                                                               \
    KIND(ambiguousName)                                                                            \
    KIND(approximated)                                                                             \
    KIND(assumedValues)                                                                            \
    KIND(badBaseline)                                                                              \
    KIND(badRequest)                                                                               \
    KIND(badSource)                                                                                \
    KIND(badValue)                                                                                 \
    KIND(brokenXml)                                                                                \
    KIND(cancelled)                                                                                \
    KIND(cannotStart)                                                                              \
    KIND(changeAfterEnd)                                                                           \
    KIND(changedSince)                                                                             \
    KIND(channelJoin)                                                                              \
    KIND(channelLayout)                                                                            \
    KIND(click)                                                                                    \
    KIND(clip)                                                                                     \
    KIND(clipping)                                                                                 \
    KIND(crossfade)                                                                                \
    KIND(damaged)                                                                                  \
    KIND(damagedMedia)                                                                             \
    KIND(duplicateId)                                                                              \
    KIND(emptyLoop)                                                                                \
    KIND(emptyMedia)                                                                               \
    KIND(estimatedTrim)                                                                            \
    KIND(fadeFit)                                                                                  \
    KIND(flam)                                                                                     \
    KIND(folder)                                                                                   \
    KIND(frozenChoice)                                                                             \
    KIND(gap)                                                                                      \
    KIND(grid)                                                                                     \
    KIND(inexactLoop)                                                                              \
    KIND(internal)                                                                                 \
    KIND(invalidArgument)                                                                          \
    KIND(keyClash)                                                                                 \
    KIND(lanes)                                                                                    \
    KIND(lateStem)                                                                                 \
    KIND(lengthCapped)                                                                             \
    KIND(lengthIgnored)                                                                            \
    KIND(level)                                                                                    \
    KIND(lfsPointer)                                                                               \
    KIND(limit)                                                                                    \
    KIND(logStart)                                                                                 \
    KIND(longWait)                                                                                 \
    KIND(lookAhead)                                                                                \
    KIND(loopBeat)                                                                                 \
    KIND(loopPoints)                                                                               \
    KIND(lowCoverage)                                                                              \
    KIND(misplacedClip)                                                                            \
    KIND(missingBank)                                                                              \
    KIND(missingInitBank)                                                                          \
    KIND(missingMedia)                                                                             \
    KIND(missingObject)                                                                            \
    KIND(missingWorkUnit)                                                                          \
    KIND(mp3Padding)                                                                               \
    KIND(muted)                                                                                    \
    KIND(newerSchema)                                                                              \
    KIND(noBanks)                                                                                  \
    KIND(noBlock)                                                                                  \
    KIND(noBrowser)                                                                                \
    KIND(noCheck)                                                                                  \
    KIND(noCure)                                                                                   \
    KIND(noFinding)                                                                                \
    KIND(noFolder)                                                                                 \
    KIND(noLoop)                                                                                   \
    KIND(noObject)                                                                                 \
    KIND(noRoute)                                                                                  \
    KIND(noSeam)                                                                                   \
    KIND(noSides)                                                                                  \
    KIND(noSoundDevice)                                                                            \
    KIND(noSource)                                                                                 \
    KIND(noSyncPoint)                                                                              \
    KIND(noTake)                                                                                   \
    KIND(noTarget)                                                                                 \
    KIND(noWwise)                                                                                  \
    KIND(notAligned)                                                                               \
    KIND(notCarried)                                                                               \
    KIND(notHeard)                                                                                 \
    KIND(notNormalized)                                                                            \
    KIND(notPlayable)                                                                              \
    KIND(notRendered)                                                                              \
    KIND(notSaveable)                                                                              \
    KIND(notSaved)                                                                                 \
    KIND(notWwise)                                                                                 \
    KIND(nothingJudged)                                                                            \
    KIND(nothingToUndo)                                                                            \
    KIND(olderSchema)                                                                              \
    KIND(optionUnused)                                                                             \
    KIND(outOfRange)                                                                               \
    KIND(outdated)                                                                                 \
    KIND(outputIsSource)                                                                           \
    KIND(outputRenamed)                                                                            \
    KIND(phasing)                                                                                  \
    KIND(playbackLimit)                                                                            \
    KIND(playsNothing)                                                                             \
    KIND(polarity)                                                                                 \
    KIND(port)                                                                                     \
    KIND(repeats)                                                                                  \
    KIND(resampler)                                                                                \
    KIND(sameTime)                                                                                 \
    KIND(shadowedRule)                                                                             \
    KIND(sharedName)                                                                               \
    KIND(shortStem)                                                                                \
    KIND(silentMedia)                                                                              \
    KIND(silentSwitch)                                                                             \
    KIND(staleBaseline)                                                                            \
    KIND(syntax)                                                                                   \
    KIND(tail)                                                                                     \
    KIND(tempo)                                                                                    \
    KIND(underrun)                                                                                 \
    KIND(unexpected)                                                                               \
    KIND(unfinishedFix)                                                                            \
    KIND(unknownFormat)                                                                            \
    KIND(unknownLanguage)                                                                          \
    KIND(unknownName)                                                                              \
    KIND(unknownPlatform)                                                                          \
    KIND(unknownVersion)                                                                           \
    KIND(unreadable)                                                                               \
    KIND(unreadableNames)                                                                          \
    KIND(unsupportedMedia)                                                                         \
    KIND(unwritable)                                                                               \
    KIND(usage)                                                                                    \
    KIND(wrongDataSize)                                                                            \
    KIND(wwiseGarbled)                                                                             \
    KIND(wwiseLeftover)                                                                            \
    KIND(wwiseLocked)                                                                              \
    KIND(wwiseLog)                                                                                 \
    KIND(wwiseOtherProject)                                                                        \
    KIND(wwiseRefused)                                                                             \
    KIND(wwiseSelection)                                                                           \
    KIND(wwiseSilent)                                                                              \
    KIND(wwiseUnreachable)                                                                         \
    KIND(wwiseUnsaved)

namespace segue {

enum class DiagnosticKind {
#define SEGUE_ENUMERATOR(name) name,
    SEGUE_DIAGNOSTIC_KINDS(SEGUE_ENUMERATOR)
#undef SEGUE_ENUMERATOR
};

/// The stable word for programs: missingMedia is "missing-media".
std::string_view nameOf(DiagnosticKind kind);
const std::vector<std::string>& allKindNames();

} // namespace segue
