- id: psg
  name: psg
  description: Proofread the prose in changed documents.
  entry: psg-lsp check
  language: python
  files: (?i)\.(md|markdown|mdx|qmd|rmd|rst|tex|typ|adoc|asciidoc|org|html?|txt)$
  exclude: (?i)(^|/)((requirements|constraints)[^/]*|cmakelists|robots)\.txt$|^\.psg/
  require_serial: true
