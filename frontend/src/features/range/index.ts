export { rangeSearch } from "./address";
export { TimeRangePicker } from "./TimeRangePicker";
export { useTimeRange } from "./useTimeRange";
