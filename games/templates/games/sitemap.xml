{% load speed %}<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
{% for page in pages %}<url><loc>{{ page.canonical|absolute:request }}</loc>{% if page.translations %}<xhtml:link rel="alternate" hreflang="en" href="{{ page.translations.0|absolute:request }}"/><xhtml:link rel="alternate" hreflang="ru" href="{{ page.translations.1|absolute:request }}"/>{% endif %}</url>
{% endfor %}</urlset>
