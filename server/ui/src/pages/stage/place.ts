/** One attempt of a stage, as the API's routes name it. */
export interface StagePlace {
  stageId: number;
  stageAttemptId: number;
}
