// Package catalogue holds the built-in games, as rule files. Package rules is the way to them.
package catalogue

import "embed"

// Files is every built-in rule file. Those under lib are parts for others to `use`.
//
//go:embed *.odds */*.odds
var Files embed.FS
