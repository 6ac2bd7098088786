// Package cif tells a real edit of a web page from noise.
//
// Pages differ on every load: tokens, clocks, counters, adverts, A/B copy. For
// each URL, cif learns what is stable, its Content Invariance Field, and says
// what changed, what it ignored and why. A missed edit is worse than a false
// alert, so it mutes the smallest thing that explains the noise, and only while
// there is evidence for it. [State.Muted] lists what is muted.
//
// There are three ways in, each built on the one before:
//
//   - A [Field] is a gate. Give it the [Sectionize] of each [Normalize]d capture,
//     and it says whether the page changed. It keeps hashes and no text.
//   - A [Detector] takes a [State] and a [Capture], and returns a [Result] with a
//     diff, and the next state. Fetching and storing are the caller's.
//   - A [Monitor] also fetches, renders, stores and notifies, through interfaces
//     that the packages httpfetch, chromium, filestore and webhook implement.
//
// [BlockDiff] and [PixelDiff] compare two documents or images with no history.
//
// Verdict, diff and stable hash come from one representation, so under the
// default model:
//
//  1. A change comes with a diff that shows why, and that holds no block which
//     changed by noise alone.
//  2. Two pages with one stable hash, under one field, differ by no reportable
//     edit. Learning alone raises no alert, except when a muted block settles.
//  3. Whatever differs and is not reported is listed as ignored, with a reason.
//  4. The same captures give the same results, also across a save and a load.
//
// The package uses no network, files or environment. Only a [Monitor] reads the
// clock, to time its checks, and it logs only to a logger that it is given. Noise
// of no known form alerts two or three times before it is learned, unless captures
// are marked as repeats. Style sheets are not applied, so only the visual layer
// sees what they hide. The folder docs has the rules, the limits and the
// measured accuracy.
package cif
