import { apiQuery } from "../api/queries";

export const pageQualityQuery = (book_id: number) =>
  apiQuery("/api/books/{book_id}/ocr-quality/", { params: { path: { book_id } } });
