// Package reports turns the answers of package sim into tables, charts and pages. It does no statistics.
//
// [Results], [Grid], [Comparison] and their kin each wrap one kind of answer as an [Answer], which can be
// written in any [Format]. [WriteFolder] draws a whole run as a report to open in a browser.
//
// Inside, each kind of answer is laid out once as sections and tables, and each format draws those, so
// that all formats say the same things. Users' labels are kept raw until a format escapes them in its
// own way. Output depends on the answer alone: never on the clock, the machine or the order of a map.
package reports
