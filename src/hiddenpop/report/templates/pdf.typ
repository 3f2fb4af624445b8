#let report = json("document.json")
#let accent = rgb("#12486b")
#let quiet = luma(85)

#set document(title: report.title, date: none)
#set text(font: "DejaVu Sans", size: 8.5pt, lang: "en")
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
  words.replace(long-word, long => long.text.clusters().chunks(16).map(array.join).join("\u{200B}"))
}

#let draw-table(item) = block(above: 1.6em, below: 1.4em, {
  set text(item.font_size * 1pt)
  block(sticky: true, below: 0.6em, text(7.8pt, weight: "bold", item.caption))
  block(breakable: item.rows.len() > 8, width: 100%, {
    set table.cell(breakable: false)
    table(
      columns: item.widths.map(width => width * 1fr),
      align: item.numeric.map(numeric => if numeric { right } else { left }),
      inset: (x: 3.5pt, y: 3pt),
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.3pt + luma(200) }),
      table.header(..item.header.map(name => table.cell(align: bottom, text(accent, weight: "bold", breakable(name))))),
      ..item.rows.flatten().map(breakable),
    )
    if item.footnote != "" { block(above: 0.6em, text(6.8pt, quiet, item.footnote)) }
  })
})

#let draw-figures(item) = block(breakable: false, above: 1.4em, below: 1.4em, grid(
  columns: if item.figures.first().wide { (1fr,) } else { (1fr, 1fr) },
  column-gutter: 0.3cm,
  ..item.figures.map(shown => {
    image(shown.file, width: 100%, alt: shown.alt)
    block(above: 0.4em, text(7pt, quiet, shown.caption))
  }),
))

#text(19pt, accent, weight: "bold", report.title)

#text(10pt, quiet, report.subtitle)

#if report.volumes > 1 [
  Volume #report.volume of #report.volumes. The first is report.pdf, the next report-volume-2.pdf, and so on.
]
#let contents = {
  set par(leading: 0.45em)
  outline(title: "Contents", depth: 2)
  pagebreak(weak: true)
}
#if report.volume > 1 { contents }

#let chapters = 0
#for (position, item) in report.blocks.enumerate() {
  if item.kind == "heading" {
    if item.level == 1 {
      chapters += 1
      // The summary has the first page, and the contents follow it.
      if chapters == 2 and report.volume == 1 {
        pagebreak(weak: true)
        contents
      }
    }
    heading(level: item.level, item.text)
  } else if item.kind == "paragraph" {
    // The sentence below a heading stays with the figure or table that it introduces.
    let introduces = position + 1 < report.blocks.len() and report.blocks.at(position + 1).kind in ("figures", "table", "heading") and report.blocks.at(position - 1).kind == "heading"
    block(sticky: introduces, par(item.text))
  } else if item.kind == "bullets" {
    list(..item.items)
  } else if item.kind == "notice" {
    block(width: 100%, inset: 8pt, fill: rgb("#fdf3e7"), stroke: (left: 2.5pt + rgb("#b35300")), {
      block(sticky: true, strong(item.title))
      list(..item.items)
    })
  } else if item.kind == "table" {
    draw-table(item)
  } else {
    draw-figures(item)
  }
}
