// From Django's JavaScript catalogue.
declare function gettext(text: string): string;
declare function pgettext(context: string, text: string): string;
declare function ngettext(one: string, many: string, count: number): string;
declare function interpolate(text: string, values: object, named?: boolean): string;
declare const htmx: {
  config: Record<string, unknown>;
  trigger(target: Element, name: string): void;
  ajax(verb: string, path: string, context: object): Promise<void>;
};
