/**
 * Some models give every field of a tool a value, and write "", 0, false or [] in those that they do not use. This
 * takes such filler out, by what each field's schema says, and leaves every real mistake for validation to refuse.
 */
import { z } from 'zod';

type Fields = Record<string, unknown>;

/** A choice has no empty value, so the MCP tools offer this one where a choice may be left out. */
export const NO_CHOICE = 'none';

/** A zero in one of these is meant unless the other is zero too. `rivals` are other ways to say the same. */
const PAIRS = [
  { names: ['x', 'y'], rivals: ['ref', 'label', 'near', 'source'], isPoint: true },
  { names: ['x1', 'y1'], rivals: [], isPoint: true },
  { names: ['to_x', 'to_y'], rivals: ['to_ref', 'to_label', 'dx', 'dy'], isPoint: true },
  { names: ['dx', 'dy'], rivals: ['to_ref', 'to_label', 'to_x', 'to_y'], isPoint: false },
];
type Pair = (typeof PAIRS)[number];
/** The model is told what 0 stands for here, and has no other way to ask for that. */
const MEANT_ZEROS = ['monitor'];
const EMPTY_REGION = '0,0,0,0';

function isEmpty(value: unknown): boolean {
  return Array.isArray(value) ? value.length === 0 : !value;
}

function isChoice(schema: z.core.$ZodType): boolean {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return isChoice(schema.unwrap());
  return schema instanceof z.ZodPipe ? isChoice(schema.out) : schema instanceof z.ZodEnum;
}

function isBlank(value: unknown, schema: z.core.$ZodType): boolean {
  return isEmpty(value) || value === EMPTY_REGION || (value === NO_CHOICE && isChoice(schema));
}

const accepts = (schema: z.core.$ZodType, value: unknown): boolean => z.safeParse(schema, value).success;

class GivenFields {
  constructor(
    private readonly fields: Fields,
    private readonly shape: z.ZodRawShape,
    private readonly otherShapes: readonly z.ZodRawShape[],
  ) {}

  /** A blank that cannot be meant: the field does not take it, or belongs to another kind of request. */
  isSurelyFiller(name: string): boolean {
    const value = this.fields[name];
    const own = this.ownSchema(name);
    if (own) return isBlank(value, own) && !accepts(own, value) && accepts(own, undefined);
    return this.otherSchemas(name).some((other) => isBlank(value, other));
  }

  /** A value that could be meant, but is what a model that fills every field would write. */
  mayBeFiller(name: string): boolean {
    const value = this.fields[name];
    const own = this.ownSchema(name);
    if (name === 'frame' && (own || this.otherSchemas(name).length > 0)) {
      return !PAIRS.some((pair) => pair.isPoint && this.means(pair));
    }
    const isIdle = (other: z.core.$ZodType): boolean =>
      isChoice(other) ? accepts(other, value) : z.safeParse(other, undefined).data === value;
    if (!own) return this.otherSchemas(name).some(isIdle);
    if (this.isRivalOfSecret(name)) return false;
    if (!isEmpty(value) || !accepts(own, undefined) || MEANT_ZEROS.includes(name)) return false;
    // As the field reads it: `false` is one of a flag's two answers, and the label 0 is the text "0".
    const read = z.safeParse(own, value).data;
    if (read === false || read === '0') return false;
    const pair = PAIRS.find(({ names }) => names.includes(name));
    return !pair || !this.means(pair);
  }

  /** Half of a 0,0 that stands beside another target, or no text beside a secret. */
  isOutranked(name: string): boolean {
    if (this.isRivalOfSecret(name)) return this.fields[name] === '' && this.saysAny(['secret']);
    const pair = PAIRS.find(({ names }) => names.includes(name));
    return !!pair && !this.saysAny(pair.names) && this.saysAny(pair.rivals);
  }

  /**
   * A frame may be filler too, so it makes a point of 0,0 only where there is no other way to aim. A request that has
   * none, as `mouse`, would otherwise act wherever the pointer is.
   */
  private means({ names, rivals, isPoint }: Pair): boolean {
    const takesAny = (fields: string[]): boolean => fields.some((name) => this.ownSchema(name));
    return this.saysAny(names) || (isPoint && takesAny(names) && !takesAny(rivals) && this.saysAny(['frame']));
  }

  /** With no secret beside it, an empty text is meant: it clears a field. */
  private isRivalOfSecret(name: string): boolean {
    return name === 'text' && this.ownSchema('secret') !== undefined;
  }

  private saysAny(names: string[]): boolean {
    return names.some((name) => {
      const own = this.ownSchema(name);
      if (!own || this.fields[name] == null || this.isSurelyFiller(name)) return false;
      return !isEmpty(z.safeParse(own, this.fields[name]).data ?? this.fields[name]);
    });
  }

  private ownSchema(name: string): z.core.$ZodType | undefined {
    return Object.hasOwn(this.shape, name) ? this.shape[name] : undefined;
  }

  private otherSchemas(name: string): z.core.$ZodType[] {
    return this.otherShapes.flatMap((other) => (Object.hasOwn(other, name) && other[name]) || []);
  }
}

/**
 * `otherShapes` are the other kinds of step, or the route's other actions, whose fields the model is shown as well.
 * `timeout: 0` and its like count as filler only beside a blank that cannot be meant, which shows how the caller writes.
 */
export function withoutFiller(
  fields: Fields,
  shape: z.ZodRawShape,
  otherShapes: readonly z.ZodRawShape[] = [],
): Fields {
  const request = new GivenFields(fields, shape, otherShapes);
  const given = Object.entries(fields).filter(([, value]) => value != null);
  const rest = given.filter(([name]) => !request.isSurelyFiller(name));
  const isPadded = rest.length < given.length;
  const isFiller = (name: string): boolean => request.isOutranked(name) || (isPadded && request.mayBeFiller(name));
  return Object.fromEntries(rest.filter(([name]) => !isFiller(name)));
}
