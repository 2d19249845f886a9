package tex

import (
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	integrals      = "∫∬∭∮"
	largeOperators = "∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆"
)

var classMembers = [...]string{
	binary: "+−∗⋅×÷±∓∘∙∩∪∧∨⊕⊖⊗⊘⊙∖⊎⊓⊔⋆⋄†‡≀⋉⋊◃▹",
	relation: "=<>:≤≥≡≈∼≃≅∝≪≫≺≻⪯⪰⊂⊃⊆⊇⊊⊑⊒∈∋⊢⊣⊨⊥∣∥∤≍≐≜⩽⩾≲≳≰≱⊈∴∵⋈" +
		"→←↔⇒⇐⇔⟶⟵⟷⟹⟸⟺↦⟼↑↓↕⇑⇓↗↘↙↖↪↩⇀⇌⇝↠",
	opening:     "([{⟨⌊⌈",
	closing:     ")]}⟩⌋⌉!?",
	punctuation: ",;",
	inner:       "…⋯⋱",
}

// Each entry is a command's name and then its character.
const characterNames = `
alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ muμ
nuν xiξ omicronο piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω
GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ
infty∞ partial∂ nabla∇ forall∀ exists∃ nexists∄ emptyset∅ varnothing∅ neg¬ lnot¬ alephℵ hbarℏ ellℓ
Reℜ Imℑ wp℘ angle∠ triangle△ square□ Box□ blacksquare■ top⊤ bot⊥ prime′ degree° checkmark✓ surd√
clubsuit♣ diamondsuit♢ heartsuit♡ spadesuit♠ flat♭ natural♮ sharp♯ backslash\ S§ imathı
ldots… dots… dotsc… cdots⋯ dotsb⋯ vdots⋮ ddots⋱
sum∑ prod∏ coprod∐ bigcup⋃ bigcap⋂ bigvee⋁ bigwedge⋀ bigoplus⨁ bigotimes⨂ bigodot⨀ biguplus⨄ bigsqcup⨆
int∫ iint∬ iiint∭ oint∮
times× div÷ cdot⋅ cdotp⋅ pm± mp∓ ast∗ star⋆ circ∘ bullet∙ cap∩ cup∪ wedge∧ land∧ vee∨ lor∨ oplus⊕ ominus⊖
otimes⊗ oslash⊘ odot⊙ setminus∖ uplus⊎ sqcap⊓ sqcup⊔ diamond⋄ dagger† ddagger‡ wr≀ ltimes⋉ rtimes⋊
triangleleft◃ triangleright▹
le≤ leq≤ ge≥ geq≥ ne≠ neq≠ lt< gt> equiv≡ approx≈ sim∼ simeq≃ cong≅ propto∝ ll≪ gg≫ prec≺ succ≻ preceq⪯
succeq⪰ subset⊂ supset⊃ subseteq⊆ supseteq⊇ subsetneq⊊ sqsubseteq⊑ sqsupseteq⊒ in∈ notin∉ ni∋ vdash⊢
dashv⊣ models⊨ perp⊥ mid∣ nmid∤ parallel∥ asymp≍ doteq≐ triangleq≜ leqslant⩽ geqslant⩾ lesssim≲ gtrsim≳
nleq≰ ngeq≱ nsubseteq⊈ therefore∴ because∵ bowtie⋈ colon:
to→ rightarrow→ gets← leftarrow← leftrightarrow↔ Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ longrightarrow⟶
longleftarrow⟵ longleftrightarrow⟷ Longrightarrow⟹ implies⟹ Longleftarrow⟸ impliedby⟸ Longleftrightarrow⟺
iff⟺ mapsto↦ longmapsto⟼ uparrow↑ downarrow↓ updownarrow↕ Uparrow⇑ Downarrow⇓ nearrow↗ searrow↘ swarrow↙
nwarrow↖ hookrightarrow↪ hookleftarrow↩ rightharpoonup⇀ rightleftharpoons⇌ leadsto⇝ twoheadrightarrow↠
langle⟨ rangle⟩ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ lbrace{ rbrace} lbrack[ rbrack] vert| lvert| rvert|
Vert‖ lVert‖ rVert‖ |‖ {{ }} %% $$ && ## __`

// The marks are named by their code in the KaTeX fonts.
const accentNames = "hat^ checkˇ tilde~ acuteˊ graveˋ dot˙ ddot¨ breve˘ barˉ mathring˚ vec\u20D7 widehatˆ widetilde˜"

const (
	functionNames = `sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth log ln lg exp
		deg dim ker hom arg`
	functionsWithLimits = "lim liminf limsup max min sup inf det gcd Pr argmax argmin"
)

type symbolTable struct {
	characters, accents map[string]rune
	spaces              map[string]float32
	alphabets, texts    map[string]alphabet
	functions           map[string]bool // whether it takes limits
	classes             map[string]class
}

var symbols = sync.OnceValue(func() *symbolTable {
	t := &symbolTable{
		characters: named(characterNames),
		accents:    named(accentNames),
		functions:  map[string]bool{},
		spaces: map[string]float32{
			`\,`: 3. / 18, `\:`: 4. / 18, `\>`: 4. / 18, `\;`: 5. / 18, `\!`: -3. / 18, `\ `: .25, "\\\n": .25, "~": .25,
			`\thinspace`: 3. / 18, `\enspace`: .5, `\quad`: 1, `\qquad`: 2, `\nonumber`: 0, `\notag`: 0,
		},
		alphabets: map[string]alphabet{
			`\mathrm`: roman, `\mathbf`: bold, `\boldsymbol`: boldItalic, `\bm`: boldItalic, `\mathit`: italic,
			`\mathbb`: blackboard, `\mathcal`: calligraphic, `\mathscr`: script, `\mathfrak`: fraktur,
			`\mathsf`: sansSerif, `\mathtt`: typewriter,
		},
		texts: map[string]alphabet{
			`\text`: roman, `\textrm`: roman, `\textnormal`: roman, `\mbox`: roman, `\textbf`: bold,
			`\textit`: italic, `\textsf`: sansSerif, `\texttt`: typewriter,
		},
		classes: map[string]class{
			`\mathord`: ordinary, `\mathop`: operator, `\mathbin`: binary, `\mathrel`: relation,
			`\mathopen`: opening, `\mathclose`: closing,
		},
	}
	for name := range strings.FieldsSeq(functionNames) {
		t.functions[`\`+name] = false
	}
	for name := range strings.FieldsSeq(functionsWithLimits) {
		t.functions[`\`+name] = true
	}
	return t
})

func named(entries string) map[string]rune {
	table := map[string]rune{}
	for entry := range strings.FieldsSeq(entries) {
		r, n := utf8.DecodeLastRuneInString(entry)
		table[`\`+entry[:len(entry)-n]] = r
	}
	return table
}
