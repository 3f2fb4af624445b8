#let report = json("document.json")
#let accent = rgb("#12486b")
#let quiet = luma(85)

#set document(title: report.title, date: none)
// Fixed edges keep the lines evenly spaced, whichever font has the letters.
#set text(font: "DejaVu Sans", size: 8.5pt, lang: "en", top-edge: 0.76em)
#set par(leading: 0.62em, spacing: 1em)
#set page(
  paper: "a4",
  margin: (x: 2cm, top: 2cm, bottom: 2.2cm),
  footer: context text(7pt, quiet, grid(
    columns: (1fr, auto), column-gutter: 1em, report.title, counter(page).display(),
  )),
)
#show heading: set text(accent)
#show heading: set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 1): set text(14pt)
#show heading.where(level: 2): set text(11pt)
#show heading.where(level: 3): set text(9pt)
#show outline.entry.where(level: 1): set text(weight: "bold")

// A long name or digest may break anywhere, rather than run over its neighbour.
#let long-word = regex("\S{25,}")
#let breakable(words) = if words.len() < 25 { words } else {
  words.replace(long-word, long => {
    let parts = long.text.split("_").map(part => part.clusters().chunks(16).map(array.join).join("\u{200B}"))
    parts.join("_\u{200B}")
  })
}

#let draw-table(item) = {
  // A long table starts only where there is room for a few of its rows.
  let is-long = item.length > 14
  if is-long {
    block(above: 1.6em, below: 0pt, breakable: false, height: 3cm)
    v(-3cm)
  }
  block(above: if is-long { 0pt } else { 1.6em }, below: 1.4em, breakable: is-long, width: 100%, {
    set text(item.font_size * 1pt)
    set table.cell(breakable: false)
    block(below: 0.6em, text(7.8pt, weight: "bold", item.caption))
    let inset = item.gaps.map(gap => (left: 3.5pt + gap * 1pt, right: 3.5pt, y: 3pt))
    table(
      columns: item.widths.map(width => width * 1pt),
      align: item.numeric.map(numeric => if numeric { right } else { left }),
      inset: inset,
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.3pt + luma(200) }),
      table.header(..item.header.map(name => table.cell(align: bottom, text(accent, weight: "bold", breakable(name))))),
      ..for (band, rows) in item.bands {
        if band != "" {
          (table.header(level: 2, table.cell(colspan: item.header.len(), align: left, fill: rgb("#e9f0f5"), strong(breakable(band)))),)
        }
        rows.flatten().map(breakable)
      },
    )
    if item.footnote != "" { block(above: 0.6em, text(6.8pt, quiet, item.footnote)) }
  })
}

#let draw-figures(item) = block(breakable: false, above: 1.3em, below: 1.3em, {
  set text(7pt, quiet)
  let pictures = item.figures.map(shown => image(shown.file, width: 100%, alt: shown.alt))
  let captions = item.figures.map(shown => breakable(shown.caption))
  // A long caption would make a tall, narrow column.
  if captions.len() == 2 and captions.any(caption => caption.len() > 260) {
    let sides = captions.zip(("left", "right"))
    captions = sides.map(((caption, side)) => grid.cell(colspan: 2, caption.replace(".", " (" + side + ").", count: 1)))
  }
  let is-single = item.figures.len() == 1
  grid(
    columns: if item.figures.first().wide { (1fr,) } else if is-single { (50% - 0.15cm,) } else { (1fr, 1fr) },
    column-gutter: 0.3cm,
    row-gutter: 0.8em,
    align: (_, y) => if y == 0 { bottom } else { top },
    ..pictures,
    ..captions,
  )
})

#text(19pt, accent, weight: "bold", report.title)

#if report.subtitle != "" { par(text(10pt, quiet, report.subtitle)) }

#if report.volumes > 1 [
  Volume #report.volume of #report.volumes. The first is report.pdf, the next report-volume-2.pdf, and so on.
]
#let contents = {
  let entries = report.blocks.filter(item => item.kind == "heading" and item.level < 3).len()
  // A short list shares the first page, and one of several pages is not followed by a gap.
  if entries > 20 and report.volume == 1 { pagebreak(weak: true) }
  set text(7.8pt)
  set par(leading: 0.45em)
  outline(title: "Contents", depth: 2)
  if entries <= 75 { pagebreak(weak: true) }
}
#if report.volume > 1 { contents }

// The sentence below a heading stays with the figure or table that it introduces.
#let kinds = report.blocks.map(item => item.kind)
#let introduces(position) = (
  kinds.at(position - 1) == "heading" and kinds.at(position + 1, default: "") in ("figures", "table", "heading")
)

#let chapters = 0
#for (position, item) in report.blocks.enumerate() {
  if item.kind == "heading" {
    if item.level == 1 {
      chapters += 1
      // The summary has the first page, and the contents follow it.
      if chapters == 2 and report.volume == 1 { contents }
    }
    heading(level: item.level, breakable(item.text))
  } else if item.kind == "paragraph" {
    block(sticky: introduces(position), par(item.text))
  } else if item.kind == "bullets" {
    block(sticky: introduces(position) and item.items.len() < 4, list(..item.items))
  } else if item.kind == "notice" {
    block(breakable: item.items.len() > 3, width: 100%, inset: 8pt, fill: rgb("#fdf3e7"), stroke: (left: 2.5pt + rgb("#b35300")), {
      block(sticky: true, strong(item.title))
      list(spacing: 0.9em, ..item.items)
    })
  } else if item.kind == "table" {
    draw-table(item)
  } else {
    draw-figures(item)
  }
}
