// Package fonts holds the font files built into the binary. They are read in place, so a process
// that draws no text pays nothing for them.
package fonts

import _ "embed" // for the files

// File is a TrueType file. It must not be changed.
type File []byte

// The faces of the window.
var (
	//go:embed Gelasio-Regular.ttf
	GelasioRegular File
	//go:embed Inter-Bold.ttf
	InterBold File
	//go:embed Inter-BoldItalic.ttf
	InterBoldItalic File
	//go:embed Inter-Italic.ttf
	InterItalic File
	//go:embed Inter-Medium.ttf
	InterMedium File
	//go:embed Inter-Regular.ttf
	InterRegular File
	//go:embed Inter-SemiBold.ttf
	InterSemiBold File
	//go:embed JetBrainsMono-Bold.ttf
	JetBrainsMonoBold File
	//go:embed JetBrainsMono-Regular.ttf
	JetBrainsMonoRegular File
)

// The faces of formulas, from KaTeX.
var (
	//go:embed katex/KaTeX_AMS-Regular.ttf
	TeXAMS File
	//go:embed katex/KaTeX_Caligraphic-Regular.ttf
	TeXCaligraphic File
	//go:embed katex/KaTeX_Fraktur-Regular.ttf
	TeXFraktur File
	//go:embed katex/KaTeX_Main-Bold.ttf
	TeXMainBold File
	//go:embed katex/KaTeX_Main-Italic.ttf
	TeXMainItalic File
	//go:embed katex/KaTeX_Main-Regular.ttf
	TeXMain File
	//go:embed katex/KaTeX_Math-BoldItalic.ttf
	TeXMathBoldItalic File
	//go:embed katex/KaTeX_Math-Italic.ttf
	TeXMathItalic File
	//go:embed katex/KaTeX_SansSerif-Regular.ttf
	TeXSansSerif File
	//go:embed katex/KaTeX_Script-Regular.ttf
	TeXScript File
	//go:embed katex/KaTeX_Size1-Regular.ttf
	TeXSize1 File
	//go:embed katex/KaTeX_Size2-Regular.ttf
	TeXSize2 File
	//go:embed katex/KaTeX_Size3-Regular.ttf
	TeXSize3 File
	//go:embed katex/KaTeX_Size4-Regular.ttf
	TeXSize4 File
	//go:embed katex/KaTeX_Typewriter-Regular.ttf
	TeXTypewriter File
)
