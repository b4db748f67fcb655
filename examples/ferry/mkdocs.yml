site_name: Island Ferry
theme:
  name: material
  font: false
  features: [content.code.copy]
plugins:
  - search
  - rally
