import type { ApiFormat } from "@pkwn/api-formats";
import { lazy } from "@pkwn/protocol/internal";
import type { ApiRoute } from "@pkwn/protocol/internal/routes";

export type FormatName = NonNullable<ApiRoute["format"]>;

/**
 * Loaded lazily: the schemas are slow to build, and many daemons never need them. Any other import
 * of the package's code would put all of it in the start-up bundle.
 */
export const loadFormats = lazy(() => import("@pkwn/api-formats"));

export async function loadFormat(name: FormatName): Promise<ApiFormat> {
  return (await loadFormats())[name];
}
