<?xml version="1.0" encoding="UTF-8"?>
{% load speed %}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
  {% for page in pages %}
    <url>
      <loc>{{ page.canonical|absolute:request }}</loc>
      {% for code, path in page.translations.items %}
        <xhtml:link rel="alternate" hreflang="{{ code }}" href="{{ path|absolute:request }}"/>
      {% endfor %}
    </url>
  {% endfor %}
</urlset>
